"""Anchors as legendary-mcp 0.2.1 reads and writes them."""

import hashlib
import inspect
import random
import shlex

import pytest

from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.model.memory import Anchor
from tests.engine.anchors.judged import anchor_in, check_in

SOURCE = '''\
class Store:
    @cached
    def load(self):
        """Read it.

Nothing is retried."""
        return read(self.path)

    def save(self):
        write(self.path)


def load():
    return Store().load()
'''
GO = "package a\n\nfunc F() int {\n\treturn 1\n}\n"


def hashed(source, first, last):
    kept = [line.strip() for line in source.splitlines()[first - 1 : last] if line.strip()]
    return "sha256:" + hashlib.sha256("\n".join(kept).encode()).hexdigest()


def old_anchor(source, file, symbol, lines):
    return Anchor(file, symbol, lines, content_hash=hashed(source, *lines))


@pytest.mark.parametrize(
    ("source", "place", "region"),
    [
        pytest.param(SOURCE, "a.py::Store.load", (3, 7), id="without decorators"),
        pytest.param(SOURCE, "a.py::load", (3, 7), id="the first of that name at any depth"),
        pytest.param(SOURCE, "a.py:9-10", (9, 10), id="lines"),
        pytest.param(SOURCE, "a.py", (1, 14), id="the file"),
        pytest.param(GO, "a.go::F", (3, 5), id="lines in a language that it does not parse"),
        pytest.param("a()\nconst f = () => {\n}\n", "a.ts::f", (2, 3), id="lines of a constant"),
    ],
)
def test_the_content_hash_covers_the_region_that_0_2_1_checks(source, place, region):
    assert anchor_in(source, place).content_hash == hashed(source, *region)


def test_an_unchanged_symbol_is_confirmed_without_a_parse(parses):
    found = check_in(SOURCE, old_anchor(SOURCE, "a.py", "Store.save", (9, 10)))
    assert (found.verdict, found.lines, parses) == ("fresh", (9, 10), [])


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        pytest.param("class Store", "import os\nclass Store", "fresh", id="shifted"),
        pytest.param(
            "write(self.path)\n", "write(self.path)\n\n        sync()", "stale", id="grew"
        ),
        pytest.param("        write(", "    write(", "stale", id="lost its last line"),
        pytest.param("class Store", "class Shop", "orphaned", id="class renamed"),
        pytest.param(
            "path)\n\n    def save", "path)\nclass B:\n    def save", "orphaned", id="moved"
        ),
        pytest.param("def save", "def keep", "orphaned", id="S7 deleted"),
    ],
)
def test_an_old_symbol_anchor_is_judged_by_its_hash(old, new, expected):
    anchor = old_anchor(SOURCE, "a.py", "Store.save", (9, 10))
    assert check_in(SOURCE.replace(old, new), anchor).verdict == expected


def test_a_definition_turned_into_a_string_is_orphaned():
    anchor = old_anchor("\ndef f():\n    pass\n", "a.py", "f", (2, 3))
    assert check_in("'''\ndef f():\n    pass\n'''\n", anchor).verdict == "orphaned"


def test_the_shortcut_never_disagrees_with_the_parser():
    source, rng, confirmed = inspect.getsource(shlex), random.Random(0), 0
    places = [(d.symbol, d.lines) for d in Outline("a.py", source.encode()).definitions]
    for _ in range(60):
        lines = source.split("\n")
        _, (first, last) = rng.choice(places)
        lines[rng.choice([first - 2, last - 1, last])] = rng.choice(
            ["class Other:", "        more()", "    more()", "more()", "def split(): pass", ""]
        )
        outline = Outline("a.py", "\n".join(lines).encode())
        for symbol, (first, last) in places:
            if outline.python_layout.spans_exactly(symbol, (first, last)):
                confirmed += 1
                if not outline.syntax.has_error:
                    start, end = outline.legacy_region(symbol)
                    apart = outline.lines[min(end, last) : max(end, last)]
                    assert start == first
                    assert all(line.strip()[:1] in ("", "#") for line in apart)
    assert confirmed > 100


def test_an_old_range_follows_its_text():
    """S3"""
    found = check_in("import os\n" + SOURCE, old_anchor(SOURCE, "a.py", None, (9, 10)))
    assert (found.verdict, found.lines) == ("fresh", (10, 11))


def test_a_short_old_range_is_not_taken_for_its_twin():
    source = "def f():\n    return None\ndef g():\n    return None\n"
    anchor = old_anchor(source, "a.py", None, (2, 2))
    assert check_in(source.replace("None", "1", 1), anchor).verdict == "stale"


def test_an_old_whole_file_anchor_sees_a_line_added_at_the_top():
    anchor = old_anchor(SOURCE, "a.py", None, (1, 14))
    assert check_in("import os\n" + SOURCE, anchor).verdict == "stale"


@pytest.mark.parametrize("lines", [(1, 5), (3, 5), (4, 4)])
def test_a_symbol_that_0_2_1_took_for_a_label_is_judged_by_the_lines_it_hashed(lines):
    anchor = old_anchor(GO, "a.go", "F", lines)
    assert check_in(GO, anchor).verdict == "fresh"
    assert check_in(GO.replace("1", "2"), anchor).verdict == "stale"


def test_an_old_go_symbol_with_lines_follows_them():
    """S9"""
    assert check_in("// Doc.\n" + GO, old_anchor(GO, "a.go", "F", (3, 5))).verdict == "fresh"
