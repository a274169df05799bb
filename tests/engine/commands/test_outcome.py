import pytest
from hypothesis import given
from hypothesis import strategies as st

from legendary_engine.commands.outcome import outcome
from legendary_engine.commands.output_text import is_failure_line, plain_text, reports_failure
from legendary_engine.model.events import Run


@pytest.mark.parametrize(
    ("command", "exit_code", "output"),
    [
        ("make", 2, ""),
        ("pytest | tail", 0, "=== 1 failed, 3 passed in 0.2s ==="),
        ("pytest | tail", 0, "E   assert 1 == 2"),
        ("curl -sS shop.test | tail", 0, "curl: (6) Could not resolve host: shop.test"),
        ("cargo build || true", 0, "error[E0308]: mismatched types"),
        ("python a.py", None, "Traceback (most recent call last):"),
        ("cat docs | head", 0, "cat: docs: Is a directory"),
    ],
)
def test_a_run_failed(command, exit_code, output):
    assert outcome(Run(output, command, exit_code)) == "failed"


@pytest.mark.parametrize(
    ("command", "exit_code", "output"),
    [
        ("make", 0, ""),
        ("pytest | tail", 0, "test_value_error PASSED\n4 passed, 0 failed"),
        ("eslint . | tail", 0, "✖ 1 problem (0 errors, 1 warning)"),
        ("pytest -s", 0, "ERROR: logged on purpose\n1 passed"),
        ("grep -r Error . | head", 0, "KeyError: 'x'"),
        ("make; echo exit=$?", 0, "exit=0"),
    ],
)
def test_a_run_passed(command, exit_code, output):
    assert outcome(Run(output, command, exit_code)) == "passed"


@pytest.mark.parametrize(
    ("command", "exit_code", "output"),
    [
        ("grep nothing a.py", 1, ""),
        ("ps aux | grep server", 1, ""),
        ("diff a b", 1, "< a\n> b"),
        ("pytest", 130, "KeyboardInterrupt"),
        ("npm start &", 0, ""),
        ("pytest", None, "Command running in background with ID: 7"),
        ("pytest | head -2", 0, "collected 9 items\ntest_a.py ..\n"),
    ],
)
def test_how_a_run_ended_is_unknown(command, exit_code, output):
    assert outcome(Run(output, command, exit_code)) == "unknown"


WORDS = ["E ", "FAIL", "ERROR", "failed", "KeyError:", "(IOException)", "not ok", "1", ":", "\n"]


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3)).map(" ".join))
def test_the_quick_look_at_an_output_agrees_with_reading_every_line(output):
    assert reports_failure(output) == any(map(is_failure_line, plain_text(output).splitlines()))
