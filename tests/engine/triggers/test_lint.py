import pytest

from legendary_engine.model.events import Run
from legendary_engine.triggers.lint import LintResult, lint
from legendary_engine.triggers.matching import match


@pytest.mark.parametrize(
    "trigger",
    [
        *("", "  \n", "exact:", "<*>", "a", "123", "====", "error", "Error:", "FAILED", "timeout"),
        *("Traceback (most recent call last):", "exit code 1", "npm ERR!", "AssertionError"),
        *("2 failed, 10 passed in 0.53s", "Error: <*> failed", "exact:error", "not found", "错误"),
        *("Command failed with exit code 1.", "2026-01-01 10:00:00", "E   assert False"),
        "test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out",
        *("12 examples, 3 failures, 1 pending", "4 runs, 9 assertions, 1 failures, 0 skips"),
    ],
)
def test_an_empty_or_generic_trigger_is_refused_with_a_cure(trigger):
    """M12"""
    assert "Use the line of the error" in lint(trigger).refusal


@pytest.mark.parametrize(
    "trigger",
    [
        *("database is locked", "ECONNREFUSED", "Segmentation fault", "exit code 137", "TS2339"),
        *(
            "KeyError: 'x'",
            "npm: command not found",
            "HTTP 503",
            "exact:assert 10 == 12",
            "连接超时",
        ),
    ],
)
def test_a_short_real_message_is_fine(trigger):
    assert not lint(trigger).refusal


@pytest.mark.parametrize(
    "trigger",
    [
        *("when the tests fail on CI", "Whenever you touch billing/tax.py", "before deploying"),
        *("if the docker build hangs", "When editing the payment module."),
    ],
)
def test_a_description_of_an_occasion_is_accepted_with_advice(trigger):
    found = lint(trigger)
    assert not found.refusal
    assert "reads like a description" in found.advice


@pytest.mark.parametrize(
    "trigger",
    [
        *("when calling the PutObject operation", "while scanning a simple key", "before all hook"),
        *("If you meant to cross compile use --host", "If this fails, run `mise trust`"),
    ],
)
def test_a_message_that_starts_like_a_description_is_not_taken_for_one(trigger):
    assert "description" not in lint(trigger).advice


def test_a_good_trigger_draws_no_comment():
    assert lint("ModuleNotFoundError: No module named 'jinja2'") == LintResult()


@pytest.mark.parametrize(
    ("trigger", "advice", "suggestion"),
    [
        ("FAILED tests/test_a.py::test_b - KeyError: 'x'", "names one test", "KeyError: 'x'"),
        ("test_refund_totals", "names one test", ""),
        ("assert 0.0 == 25.0", "Only its numbers", "assert 0.0 == <*>"),
        ("no label for parcel 88213", "one occurrence", "no label for parcel <*>"),
        ("src/a.py:2:12: F821 Undefined name `log`", "one occurrence", "F821 Undefined name `log`"),
        (
            "lease .* expired after \\d+s",
            "not a regular expression",
            "lease <*> expired after <*>s",
        ),
        ("Permission denied", "Many different failures", ""),
        ("TypeError", "Many different failures", ""),
    ],
)
def test_a_weak_trigger_is_accepted_with_advice(trigger, advice, suggestion):
    found = lint(trigger)
    assert (found.refusal, found.suggestion) == ("", suggestion)
    assert advice in found.advice
    if suggestion and "regular" not in advice:
        assert match([suggestion], Run(trigger))
