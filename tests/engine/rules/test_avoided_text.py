"""An edit breaks a rule only by adding its text."""

import pytest

from legendary_engine.rules.avoided_text import added
from legendary_engine.rules.key_words import needed_by, words_in


@pytest.mark.parametrize(
    ("rule", "old", "new", "line"),
    [
        ("console.log(", "", "let a\n  console.log(a)", 2),
        ("console.log(", "console.log(a)", "console.log(a)\nconsole.log(b)", 2),
        ("console.log(", "console.log(a)", "console.log(a); console.log(b)", 1),
        ("as any", "", "const a = b as   any;", 1),
        ("sleep(<*>000)", "", "await sleep(5000)", 1),
        ("import <*> from 'moment'", "", "import m from 'moment'\r\n", 1),
        ("<*>Sync(", "", "fs.readFileSync(a)", 1),
        ("待办", "", "# 这是待办事项", 1),
        ("[a].*", "", "x = [a].*", 1),
    ],
)
def test_added_text_is_found_with_its_line(rule, old, new, line):
    assert added((rule,), old, new).line_number == line
    assert words_in(new).issuperset(needed_by(rule))


@pytest.mark.parametrize(
    ("rule", "old", "new"),
    [
        ("console.log(", "console.log(a)\nb", "b\n    console.log(a)"),
        ("console.log(", "console.log(a)", "console.log(a, b)"),
        ("console.log(", "console.log(a)", ""),
        ("eval(", "", "literal_eval(a)"),
        ("as any", "", "it has anything"),
        ("TODO", "", "todo"),
        ("a.b", "", "a-b"),
        ("<*>", "", "anything"),
    ],
)
def test_text_that_was_there_or_only_looks_alike_is_not(rule, old, new):
    assert added((rule,), old, new) is None
