"""Telling a user's standing rules from their remarks on the task in hand."""

import pytest

from legendary_engine.capture.corrections import is_same_rule, rule_key, standing_rule, title
from legendary_engine.capture.rule_cues import may_state_a_rule

RULES = [
    "always use bun, never npm",
    "no, use pnpm instead of yarn",
    "Please don’t force-push, it breaks the review.",
    "Never edit generated files.\nUse `make proto` instead.",
    "we don't use default exports",
    "In this repo we squash before merging.",
    "From now on put fixtures in tests/data.",
    "you should be using typed ids wherever you can",
    "before opening a PR you need to run `task verify`",
    "run the formatter before every commit",
    "prefer table tests",
    "don't run the browser tests, they cost money",
    "Usa siempre pnpm.",
    "Nunca use console.log aqui.",
    "N'utilise jamais sudo.",
    "Bitte immer uv verwenden.",
    "Всегда запускай тесты через make.",
    "以后都用中文写提交信息。",
    "今後はpnpmを使ってください。",
    "앞으로는 항상 pnpm을 사용해 주세요.",
]
REMARKS = [
    "don't commit this yet",
    "don't change anything, just tell me",
    "never mind, push it",
    "don't run the slow tests for now",
    "should we always use bun?",
    "it always fails on the second run",
    "the header should always be visible",
    "use `orderId` instead of `oid` in cart.go",
    "create a release script in this repo",
    "add a test so that we don't break this in the future",
    'change the hint to "Always use a strong password"',
    "see:\n```\nAlways use --force\n```",
    "I got:\n> never run as root",
    "# Plan\n\nAlways run the tests.",
    "You are a reviewer. Never edit files.",
    "<skill>Always use the template.</skill>",
    "Always use the helper. " + "Step after step. " * 100,
    "Siempre falla al arrancar.",
    "Der Test schlägt immer fehl.",
    "Кнопка всегда красная.",
    "登录总是失败。",
    "",
]


@pytest.mark.parametrize("prompt", RULES)
def test_a_standing_rule_is_given_in_the_users_own_words(prompt):
    assert standing_rule(prompt) == prompt
    assert may_state_a_rule(prompt)


@pytest.mark.parametrize("prompt", REMARKS, ids=lambda prompt: prompt[:40])
def test_remarks_questions_and_pasted_text_lay_down_no_rule(prompt):
    assert standing_rule(prompt) == ""


def test_only_the_rule_is_taken_from_a_longer_prompt():
    rule = standing_rule("Fix the cart. oh, and never use floats for money. It rounds. Then push.")
    assert rule == "oh, and never use floats for money.\nIt rounds."
    assert title(rule) == "Never use floats for money"


def test_a_rule_is_known_again_in_other_words_but_its_opposite_is_not():
    rule = "always use bun, never npm"
    assert rule_key(rule) == rule_key("No! we use bun instead of npm, because of the lockfile")
    assert is_same_rule("don't amend commits", "please never amend a pushed commit")
    assert not is_same_rule(rule, "always use npm, never bun")
    assert not is_same_rule(rule, "always use uv, never pip")
