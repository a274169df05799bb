import pytest
from hypothesis import given
from hypothesis import strategies as st

from legendary_engine.commands.outcome import outcome
from legendary_engine.commands.output_text import plain_text
from legendary_engine.commands.status_lines import is_failure_line, reports_failure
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
        ("bun test | tail", 0, " 6 pass\n 2 fail\nRan 8 tests across 2 files."),
        ("mise run lint | tail", 0, "[lint] ERROR task failed\n[fmt] $ gofmt -w .\ndone\nbye"),
        ("turbo test | tail", 0, "shop:test:  1 fail\ncart:test:  4 pass\ncart:test:  0 fail"),
        (
            "go build ./... | head",
            0,
            "# shop\ncart.go:4:2: undefined: total\n\thave ()\n\twant (a)",
        ),
        (
            "go test ./... | tail",
            0,
            "FAIL\tshop/cart\t0.2s\nok  \tshop/tax\t0.1s\nok  \tshop/fee\t1s",
        ),
        ("mvn test | tail", 0, "Tests run: 9, Failures: 1, Errors: 0, Skipped: 0"),
        ("node --test | tail", 0, "# pass 3\n# fail 1\n# skipped 0\n# todo 0"),
        ("npm run lint | tail; npm test | tail", 0, "make: *** [lint] Error 1\n\n\n9 passed"),
        ("gh api x | jq .body", 0, "null\ngh: Not Found (HTTP 404)"),
        ("ls *.go", 0, "(eval):1: no matches found: *.go"),
        ("find docs -name a", 0, "find: docs: No such file or directory"),
        ('./enable; echo "status: $?"', 0, "no agent given\nstatus: 1"),
        ("./swallow git commit", 0, 'checking\nerror: script "lint" exited with code 1'),
        (
            "javac A.java | tail",
            0,
            "A.java:3: 错误: 找不到符号\n  符号: 方法 fee(int)\n  位置: 类 A",
        ),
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
        ("bun test | tail", 0, "error: Database connection failed\n\n 1290 pass\n 0 fail"),
        (
            "bun test",
            None,
            "shop test: Error: queue is full\nshop test:  9 pass\nshop test:  0 fail",
        ),
        ("cargo test", None, "error: logged\ntest result: ok. 0 passed; 0 failed; 0 ignored"),
        ("git commit -m 'One\nTwo'", 0, "error: logged by a hook\n[main 1a2b3c4] One"),
        (
            "gh api x | base64 -d",
            0,
            "name: Bug\ndescription: Report an unexpected error\nlabels: []",
        ),
        ("make | tail", 0, "a.c:3:1: warning: unused variable 'x'"),
        ("tickets list | head -99", 0, "Showing 50 issues; use --limit 0 for all"),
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


WORDS = [
    "E ",
    "FAIL",
    "ERROR",
    "failed",
    "KeyError:",
    "(IOException)",
    "not ok",
    "1",
    ":",
    "a.c:1:2:",
]


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3)).map(" ".join))
def test_the_quick_look_at_a_line_agrees_with_the_close_one(output):
    for line in plain_text(output).splitlines():
        assert reports_failure(line) == is_failure_line(line)
