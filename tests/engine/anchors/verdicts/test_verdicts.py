import subprocess
import sys

import pytest

from legendary_engine.anchors.syntax import parsing
from legendary_engine.anchors.verdicts.judging import judge
from legendary_engine.model.memory import Anchor, CheckedMemory, Memory
from tests.engine.anchors.judged import anchor_in, check_in, encoded, verdict, verdict_after

STORE = '''
    import os

    class Store:
        def load(self):
            return "method"

        @property
        def size(self):
            """How many."""
            return count(self)

        @size.setter
        def size(self, value):
            self.limit = value

        def purge(self):
            if self.expired:
                log()
                delete()

    @overload
    def find(key: int): ...
    def find(key):
        return table[key]

    def load():
        return "function"

    def count(store):
        return len(store.rows)
'''

ADDERS = """
    class Cart {
        void add(Line line) { lines.add(line); }
        void add(String sku) { add(new Line(sku)); }
    }
"""


@pytest.mark.parametrize(
    ("place", "old", "new"),
    [
        pytest.param("::Store.purge", "    delete()", "delete()", id="V1 dedented statement"),
        pytest.param(":19", "    delete()", "delete()", id="V1 dedented range"),
        pytest.param("::Store.size", "@property", "@cached_property", id="V3 decorator"),
        pytest.param("::find", "table[key]", "table.get(key)", id="V4 body after overloads"),
        pytest.param("::Store.size", "= value", "= value + 1", id="V5 setter"),
        pytest.param("::load", '"function"', "None", id="V6 function after a namesake method"),
        pytest.param("", "store.rows)\n", "store.rows)\nx = 1\n", id="V7 appended code"),
        pytest.param(":30", "store.rows)", "store.rows) + 1", id="range that gained a tail"),
        pytest.param("::count", "rows)\n", "rows)\n    if (\n", id="half-written last line"),
        pytest.param("::count", "count(store):", "count(store", id="half-written heading"),
    ],
)
def test_a_real_change_is_stale(place, old, new):
    """V1, V3, V4, V5"""
    assert verdict_after(f"a.py{place}", STORE, old, new) == "stale"


@pytest.mark.parametrize(
    ("place", "old", "new"),
    [
        pytest.param("::load", '"method"', "None", id="V6 namesake method"),
        pytest.param("::Store.size", "len(store.rows)", "0", id="V13 called function"),
        pytest.param("::Store.size", "How many.", "The count.", id="S2 docstring"),
        pytest.param("::Store.size", "limit = value", "limit=value  # why", id="S2 spacing"),
        pytest.param("::load", "store.rows)", "store.rows", id="syntax error further on"),
        pytest.param(":16-19", "store.rows)", "store.rows", id="range before a syntax error"),
        pytest.param(":17-18", ":\n            log()", ":  # why\n            log( )", id="range"),
    ],
)
def test_a_change_to_something_else_is_fresh(place, old, new):
    """V13"""
    assert verdict_after(f"a.py{place}", STORE, old, new) == "fresh"


def test_a_deleted_symbol_is_orphaned():
    """S7"""
    assert verdict_after("a.py::count", STORE, "def count(", "def tally(") == "orphaned"


def test_a_function_that_left_only_an_alias_behind_is_orphaned():
    found = check_in("def new(): ...\nold = new", anchor_in("def old(): ...", "a.py::old"))
    assert (found.verdict, found.reason) == ("orphaned", "only a namesake is left")
    assert verdict("a.py::old", "old = first", "old = second") == "stale"


def test_a_memory_without_anchors_is_unverified():
    """V8"""
    assert CheckedMemory(Memory("mem-1", "decision", "Title")).verdict == "unverified"


def test_an_anchor_without_a_hash_is_never_fresh():
    """V9"""
    assert check_in(STORE, Anchor("a.py", "invented")).verdict == "orphaned"
    assert check_in(STORE, Anchor("a.py", "load")).verdict == "unverified"
    assert check_in(STORE, Anchor("a.py")).verdict == "unverified"


def test_a_fingerprint_from_a_later_release_gives_way_to_the_content_hash():
    anchor = anchor_in(STORE, "a.py::count").replace(fingerprint="fp9:abc")
    assert check_in(STORE, anchor).verdict == "fresh"
    assert check_in(STORE.replace("len(", "sum("), anchor).verdict == "stale"
    assert check_in(STORE, anchor.replace(content_hash=None)).verdict == "unverified"


@pytest.mark.parametrize("hints", ["", "/", "/x/y/z", "/-5/a/b/-1/c", "/9/" + "0" * 32 + "/0/9/"])
def test_a_mangled_fingerprint_is_stale(hints):
    assert check_in(STORE, Anchor("a.py", None, (3, 9), fingerprint="fp1:0" + hints)).in_doubt


@pytest.mark.parametrize("file", ["a.py", "a.txt"])
def test_a_range_follows_its_text(file):
    """S3"""
    found = check_in(b"import sys\n\n" + encoded(STORE), anchor_in(STORE, f"{file}:15-19"))
    assert (found.verdict, found.lines) == ("fresh", (17, 21))


def test_a_range_that_shifted_and_changed_is_stale_at_its_new_lines():
    after = b"import sys\n" * 40 + encoded(STORE).replace(b"log()", b"log()\n            wait()")
    found = check_in(after, anchor_in(STORE, "a.py:16-19"))
    assert (found.verdict, found.lines) == ("stale", (56, 60))


def test_a_range_in_a_long_file_is_judged_as_in_a_short_one():
    source = "".join(f"x{n} = {n}\n" for n in range(600)) + encoded(STORE).decode()
    assert verdict_after("a.py:618-619", source, "x1 = 1\n", "\n" * 50) == "fresh"
    assert verdict_after("a.py:619", source, "    delete()", "delete()") == "stale"


def test_a_range_whose_lines_are_gone_is_orphaned():
    assert verdict("a.py:16-19", STORE, "x = 1") == "orphaned"


@pytest.mark.parametrize(
    ("margin", "left", "expected"),
    [
        ("", "", "orphaned"),
        ("", "}\nx\ny\n", "orphaned"),
        ("", "w\nx\nc();\ny\n", "stale"),
        ("frame\n", "", "orphaned"),
        ("frame\n", "w\nx\ny\nz\n", "stale"),
    ],
    ids=["removed", "only a bracket", "one line kept", "frame closed", "rewritten in its frame"],
)
def test_a_range_is_stale_only_while_something_marks_its_place(margin, left, expected):
    passage, margin = "a {\nb();\nc();\n}\n", margin or "\n"
    source = f"intro\n{margin}{passage}{margin}" + "more\n" * 5
    assert verdict_after("a.txt:3-6", source, passage, left) == expected


def test_a_range_survives_being_joined_to_its_neighbours():
    assert verdict("a.py:3", "f(\n a,\n b=1,\n c,\n)", "f(a, b=1, c)") == "fresh"


def test_a_twin_elsewhere_does_not_vouch_for_an_edited_range():
    twins = "def f():\n    retry(3)\n\ndef g():\n    retry(3)\n"
    assert verdict("a.py:2", twins, twins.replace("3", "5", 1)) == "stale"
    assert verdict("a.py:5", twins, twins.replace("3", "5", 1)) == "fresh"


@pytest.mark.parametrize(
    ("file", "block"),
    [
        ("a.py", "def {}():\n    return {}\n"),
        ("a.js", "function {}() {{\n  return {};\n}}\n"),
        ("a.yaml", "{}:\n  retries: {}\n"),
        ("a.toml", "[{}]\nretries = {}\n"),
        ("a.ini", "[{}]\nretries = {}\n"),
    ],
)
@pytest.mark.parametrize("padding", ["", "\n" * 600], ids=["short", "long"])
def test_a_copy_made_later_does_not_vouch_for_an_edited_range(file, block, padding):
    def judged(*blocks):
        after = "".join(block.format(*each) for each in blocks) + padding
        return check_in(after.encode(), anchor_in(before.encode(), f"{file}:2"))

    before = block.format("a", 1) + padding
    assert judged(("a", 2), ("b", 1)).verdict == "stale"
    assert judged(("renamed", 1)).verdict == "fresh"
    assert judged(("b", 1), ("a", 1)).lines[0] == block.count("\n") + 2


def test_a_range_survives_a_formatter_though_a_twin_of_its_heading_stands():
    source = "f(\n  a,\n);\nf(\n  b,\n);\n"
    assert verdict_after("a.js:2", source, "f(\n  a,\n)", "f(a)") == "fresh"
    source = "if (a) {\n  b();\n}\nelse {\n  c();\n}\nif (d) {\n  e();\n}\nelse {\n  f();\n}\n"
    assert verdict_after("a.js:5", source, "b();\n}\nelse", "b();\n} else") == "fresh"


def test_a_symbol_hidden_by_an_error_on_its_own_line_is_not_orphaned():
    assert verdict_after("a.sh::f", "f() {\n [ a = b ]\n}\n", " = ", "=") == "stale"


def test_a_file_of_too_many_lines_is_compared_whole(monkeypatch):
    monkeypatch.setattr("legendary_engine.anchors.syntax.plain_text.MAX_LINES", 1)
    assert verdict("a.txt", b"a\nb\n", b"a\r\nb\r\n") == "fresh"
    assert verdict("a.txt", b"a\nb\n", b"a\n\nb\n") == "stale"


def test_a_range_of_comments_watches_their_words():
    source = "# never retry\nx = 1\n"
    assert verdict_after("a.py:1", source, "x = 1", "x = 2") == "fresh"
    assert verdict_after("a.py:1", source, "never", "always") == "stale"


def test_indentation_in_yaml_is_seen_by_a_range():
    """V2"""
    assert verdict_after("a.yaml:3", "a:\n  b: 1\n  c: 2\n", "  c", "c") == "stale"


def test_a_go_symbol_follows_lines_inserted_above():
    """S9"""
    source = "package a\n\nfunc F() int {\n\treturn 1\n}\n"
    assert verdict_after("a.go::F:3-5", source, "package a", 'package a\nimport "os"') == "fresh"


@pytest.mark.parametrize(
    ("place", "source", "old", "new"),
    [
        ("a.go::B", "const (\n\tA = iota\n\tB\n)", "\tB", "\tC\n\tB"),
        ("a.go::F", "package a\n//go:noinline\nfunc F() {}", "//go:noinline", ""),
        ("a.rs::A", "#[derive(Clone)]\n// why\nstruct A;", "Clone", "Copy"),
        ("a.ts::f", "export const f = 1", "export ", ""),
        ("a.ts::A.f", "class A {\n @Get('a')\n f() {}\n}", "'a'", "'b'"),
        ("a.rb::SQL", "SQL = <<~A\n  select 1\nA\n", "1", "2"),
        ("a.py::LIMIT", "LIMIT = 1\nx = 2", "x = 2", "LIMIT += 2"),
        ("a.toml::tool", "[tool]\na = 1\n[tool.b]\nc = 2", "2", "3"),
        ("a.c::f", "int f() {\n EACH(int, a, b) {\n  c()\n }\n g();\n}", "g", "h"),
    ],
)
def test_what_belongs_to_a_symbol_is_watched_with_it(place, source, old, new):
    assert verdict_after(place, source, old, new) == "stale"


def test_a_function_inside_a_callback_gives_way_to_one_in_the_open():
    source = "test(() => { function load() { return 1 } })\nfunction load() { return 2 }"
    assert verdict_after("a.js::load", source, "1", "3") == "fresh"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("new Line(sku)", "null", "fresh"),
        ("void add(String sku) { add(new Line(sku)); }", "", "fresh"),
        ("lines.add(line)", "lines.push(line)", "stale"),
        ("Line line)", "Line line, int count)", "stale"),
        ("void add(Line line) { lines.add(line); }", "", "orphaned"),
    ],
)
def test_an_overload_is_judged_apart_from_its_siblings(old, new, expected):
    assert verdict_after("Cart.java::Cart.add:2", ADDERS, old, new) == expected


def test_an_overload_that_left_is_not_taken_for_a_sibling_with_a_new_signature():
    before = "class A {\n void f(int a) { one(); }\n void f(long a) { two(); }\n}"
    after = "class A {\n void f(long a, int b) { two(); }\n}"
    assert verdict("A.java::A.f:2", before, after) == "orphaned"


def test_a_binary_file_is_hashed_whole():
    assert verdict("a.png", b"\0a\r\n", b"\0a\r\n") == "fresh"
    assert verdict("a.png", b"\0a\r\n", b"\0a\n") == "stale"


def test_bytes_that_are_not_utf8_still_count():
    source = b"def f():\n    return 'caf\xe9'\n"
    assert verdict("a.py::f", source, b"# why\n" + source) == "fresh"
    assert verdict("a.py::f", source, source.replace(b"\xe9", b"\xe8")) == "stale"


def test_nesting_deeper_than_python_recurses_gets_a_verdict():
    source = "x = " + "[" * 3000 + "1" + "]" * 3000
    assert verdict_after("a.js::x", source, "1", "2") == "stale"


@pytest.mark.parametrize("limit", ["MAX_PARSED_BYTES", "MAX_NODES", "MAX_PARSE_SECONDS"])
def test_a_symbol_in_a_file_past_the_parsers_limits_is_unverified(monkeypatch, limit):
    anchor = anchor_in(STORE, "a.py::load")
    monkeypatch.setattr(parsing, limit, -1)
    found = check_in(STORE, anchor)
    assert (found.verdict, found.reason) == ("unverified", "the file is too large or odd to parse")


@pytest.mark.parametrize(
    ("file", "source"),
    [
        ("a.yaml", "".join(" " * depth + "a:\n" for depth in range(600)) + "end: 1"),
        ("a.yaml", "- " * 600 + "end"),
        ("a.md", "> " * 600 + "end"),
        ("a.rb", "x = <<" + "A" * 2000 + "\nend"),
    ],
    ids=["indented YAML", "YAML on one line", "Markdown", "Ruby"],
)
def test_source_that_would_crash_a_grammar_is_judged_as_text(file, source):
    assert verdict(file, source, source + "\n") == "fresh"
    assert verdict_after(file, source, "end", "stop") == "stale"


def test_a_file_is_parsed_once_for_all_its_anchors(parses):
    anchors = [anchor_in(STORE, f"a.py{place}") for place in ("", ":3-5", "::load", "::Store")]
    parses.clear()
    assert {check.verdict for check in judge("a.py", encoded(STORE), anchors)} == {"fresh"}
    assert len(parses) == 1


def test_judging_imports_nothing_that_the_hook_cannot_afford():
    script = """
import sys
before = set(sys.modules)
from legendary_engine.anchors import sources
from legendary_engine.model import path_patterns as patterns
from legendary_engine.model import anchor_syntax as spec
assert not {"re", "typing", "tree_sitter"} & (set(sys.modules) - before)
from legendary_engine.anchors.verdicts.judging import judge
anchor = spec.parse_anchor("a.py::f").replace(fingerprint="fp1:0")
assert judge("a.py", b"def f(): pass", [anchor])[0].verdict == "stale"
assert not {"dataclasses", "hashlib", "pathlib", "subprocess"} & (set(sys.modules) - before)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stderr == ""
