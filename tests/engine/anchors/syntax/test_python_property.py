"""Python's own `ast` is the judge of what a fingerprint must see and must ignore."""

import ast
import inspect
import random
import re
import shlex
import textwrap

import pytest

from bench.python_truth import without_docstrings
from legendary_engine.anchors.verdicts.judging import current_excerpt, judge
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.model.memory import Anchor

OPERATORS = "+ - * / // % @ ** << & ^ | < == in is and or".split()  # noqa: SIM905
FORMS = (
    *("-{}", "not {}", "await {}", "lambda: {}", "lambda x: {}", "yield {}", "yield from {}"),
    *("*{}", "x := {}", "{}.y", "{}()", "f({})", "f({},)", "f(k={})", "f(**{})", "x[{}]", "{}[0]"),
    *("[{}]", "{},", "{}, {}", "x[{}:{}]", "{{{}: {}}}", "{} if {} else {}", "{} not in {}"),
    *("{} for x in {}", "[x for x in {} if {}]", 'f"{{ {} }}"'),
)
STATEMENTS = (
    *("{}", "return {}", "x = {}", "x += {}", "{} = x", "{}: int = x", "x: {} = 1", "del {}"),
    *("assert {}", "raise {}", "if {}: pass", "for x in {}: pass", "for {} in x: pass"),
    *("with {}: pass", "with {} as x: pass", "with x, {}: pass", "class A({}): pass"),
    *("try: pass\n except {}: pass", "match x:\n  case {}: pass", "match {}:\n  case 1: pass"),
)
STRING_PIECES = (
    "a",
    " ",
    "n",
    "x41",
    "101",
    "\\",
    "\\\\",
    "\n",
    "'",
    '"',
    "{",
    "}",
    "{a}",
    "=",
    ":",
)


def meaning(source):
    tree = without_docstrings(source)
    return tree and ast.dump(tree)


def fingerprint(source):
    return current_excerpt(Outline("a.py", source.encode()), Anchor("a.py")).anchor.fingerprint


def assert_only_equals_share_a_fingerprint(sources):
    """Returns how many of the sources shared one, so that a test can show that it tried."""
    seen, shared = {}, 0
    for source in set(sources):
        if tree := meaning(source):
            other, other_tree = seen.setdefault(fingerprint(source), (source, tree))
            assert tree == other_tree, f"{source}\n{other}"
            shared += other != source
    return shared


def expression(shape, brackets, depth):
    """`shape` picks the tokens and `brackets` where parentheses go, so one shape has many forms."""
    if depth == 0 or shape.random() < 0.2:
        text = shape.choice("ab1")
    else:
        form = shape.choice([shape.choice(FORMS), f"{{}} {shape.choice(OPERATORS)} {{}}"])
        text = form.format(*(expression(shape, brackets, depth - 1) for _ in range(3)))
    pairs = brackets.choice([0, 0, 0, 1, 1, 2])
    return "(" * pairs + text + ")" * pairs


def test_parentheses_and_commas_that_matter_are_seen(shapes=500):
    brackets = random.Random(0)
    sources = []
    for seed in range(shapes):
        statement = STATEMENTS[seed % len(STATEMENTS)]
        for _ in range(10):
            text = expression(random.Random(seed), brackets, 2 + seed % 2)
            for variant in (text, text.replace(",)", ")"), text.replace(",", "", 1)):
                sources.append(f"async def f():\n {statement.format(variant)}\n")
    assert assert_only_equals_share_a_fingerprint(sources) > shapes


def test_strings_that_differ_are_seen(count=6000):
    rng = random.Random(0)

    def literal():
        quote = rng.choice(["'", '"', '"""'])
        prefix = rng.choice(["", "", "r", "u", "b", "f", "rf", "rb"])
        return prefix + quote + "".join(rng.choices(STRING_PIECES, k=rng.randrange(4))) + quote

    joined = (" ".join(literal() for _ in range(rng.randint(1, 2))) for _ in range(count))
    assert assert_only_equals_share_a_fingerprint(f"x = {text}\n" for text in joined) > 300


def real_functions(*modules):
    for module in modules:
        source = inspect.getsource(module)
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.FunctionDef):
                lines = source.splitlines(keepends=True)[node.lineno - 1 : node.end_lineno]
                if meaning(text := textwrap.dedent("".join(lines))):
                    yield node.name, text


def edited(source, rng):
    pieces = re.findall(r"\w+|\n *|.", source)
    at, other = rng.randrange(4, len(pieces)), rng.randrange(len(pieces))
    match rng.randrange(5):
        case 0:
            del pieces[at]
        case 1:
            pieces[at], pieces[other] = pieces[other], pieces[at]
        case 2:
            pieces.insert(at, rng.choice([",", "not ", "-", " ", "#", "f", "r", "0", "\n", ";"]))
        case 3:
            pieces[at : at + 3] = ["(", *pieces[at : at + 3], ")"]
        case 4:
            at = rng.choice([n for n, piece in enumerate(pieces) if piece[0] == "\n"])
            pieces[at] = rng.choice([pieces[at] + "    ", pieces[at].removesuffix("    ")])
    return "".join(pieces)


@pytest.mark.parametrize("module", [shlex, textwrap])
def test_no_edit_that_changes_the_ast_stays_fresh(module, edits=40):
    rng = random.Random(0)
    tried = 0
    for name, source in real_functions(module):
        anchor = current_excerpt(Outline("a.py", source.encode()), Anchor("a.py", name)).anchor
        original = meaning(source)
        for _ in range(edits):
            after = edited(source, rng)
            tree = meaning(after)
            # Statements dedented off the end of a function, or put after it, are not part of it.
            if tree and tree != original and not tree.startswith(original.split("], type_ign")[0]):
                tried += 1
                assert judge("a.py", after.encode(), [anchor])[0].verdict != "fresh", after
    assert tried > 50


@pytest.mark.parametrize("module", [shlex, textwrap])
def test_source_printed_anew_from_its_ast_stays_fresh(module):
    for _, source in real_functions(module):
        assert fingerprint(ast.unparse(ast.parse(source))) == fingerprint(source), source
