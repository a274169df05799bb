import pytest

from legendary_engine.triggers.causes import read_failure
from legendary_engine.triggers.picking import pick_triggers
from legendary_engine.triggers.trigger_text import key_of

OUTPUT = """\
[lint] cart.go:4:2: undefined: roundFee
[test] error: Missing STRIPE_KEY
[test] (fail) checkout > charges the card [3.10ms]
[test]  1 fail
error: script "verify" exited with code 1
"""


def test_every_cause_is_listed_best_first_with_the_failing_tests():
    report = read_failure(OUTPUT)
    assert [cause.trigger for cause in report.causes] == [
        "error: Missing STRIPE_KEY",
        "undefined: roundFee",
        "(fail) checkout > charges the card",
    ]
    assert report.tests == ("checkout > charges the card",)


def test_a_line_known_to_identify_nothing_is_passed_over():
    assert pick_triggers(OUTPUT, {key_of("error: Missing STRIPE_KEY")}) == ["undefined: roundFee"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("fatal: unable to unpack 9f3c2d1e8a7b", "fatal: unable to unpack 0b1c44de90af"),
        ("shop:test: Error: port 3000 is taken", "10:00:01 [web] Error: port 8080 is taken"),
        ("a.go:1:2: undefined: fee", "[lint] pkg/b.go:90:14: undefined: fee"),
        ("Error: cannot read /home/dana/a/.env", r"Error: cannot read C:\Users\Bo Berg\b\.env"),
    ],
)
def test_a_failure_keeps_its_key_when_it_recurs(one, other):
    first, second = (read_failure(output).causes[0] for output in (one, other))
    assert first.key == second.key == key_of(first.trigger)


def test_assertions_that_only_their_values_set_apart_have_their_own_keys():
    outputs = (f"expect(received).toBe(expected)\nExpected: 200\nReceived: {n}" for n in (404, 500))
    assert len({read_failure(output).causes[0].key for output in outputs}) == 2


@pytest.mark.parametrize(
    ("output", "name"),
    [
        ("--- FAIL: TestFee/rounds_up (0.00s)", "TestFee/rounds_up"),
        ("FAILED tests/test_a.py::test_fee - KeyError: 'x'", "tests/test_a.py::test_fee"),
        ("FAIL: test_fee (shop.CartTest)", "test_fee (shop.CartTest)"),
        ("test cart::fee ... FAILED", "cart::fee"),
        ("  ● Cart › adds the fee", "Cart › adds the fee"),
        ("not ok 2 - adds the fee", "adds the fee"),
        ("shop.CartTest > addsFee FAILED", "shop.CartTest > addsFee"),
    ],
)
def test_failing_tests_are_named(output, name):
    assert read_failure(output).tests == (name,)
