"""A loop, call or other construct around a definition is part of its context."""

import pytest

from legendary_engine.anchors.verdicts.judging import judge
from legendary_engine.anchors.verdicts.old_fingerprints import OldCode
from legendary_engine.anchors.verdicts.outline import Outline
from tests.engine.anchors.judged import bound_in, check_in
from tests.team.team_support import answer

FUNCTION = "function f() {}"
ENCLOSED = [
    ("a.js::f", "%s", FUNCTION, "for (const a of b) {\n%s\n}"),
    ("a.js::f", "%s", FUNCTION, "do {\n%s\n} while (a)"),
    ("a.js::f", "%s", FUNCTION, "{\n%s\n}"),
    ("a.js::f", "%s", FUNCTION, "once(() => {\n%s\n})"),
    ("a.js::f", "%s", FUNCTION, "(function () {\n%s\n})()"),
    ("a.ts::A", "%s", "interface A {}", "declare global {\n%s\n}"),
    ("a.php::f", "<?php\n%s", FUNCTION, "foreach ($a as $b) {\n%s\n}"),
    ("a.py::f", "try:\n%s", "  def f(): pass", "  pass\nfinally:\n%s"),
    ("a.rb::A.f", "module A\n%s\nend", "def f; end", "class_methods do\n%s\nend"),
    ("a.rb::X", "%s", "X = 1", "defined?(X) or %s"),
    ("a.sh::X", "%s", "X=1", "while a; do\n%s\ndone"),
    ("a.sh::X", "%s", "X=1", "(\n%s\n)"),
    ("a.kt::A.f", "class A {\n%s\n}", "fun f() = 1", "companion object B {\n%s\n}"),
    ("a.scala::A.f", "object A {\n%s\n}", "def f = 1", "if (a) {\n%s\n}"),
    ("a.swift::f", "%s", "func f() {}", "for a in b {\n%s\n}"),
    ("a.c::A.x", "struct A {\n%s\n};", "int x;", "union {\nint y;\n%s\n};"),
    ("a.rs::f", "%s", "fn f();", 'extern "C" {\n%s\n}'),
    ("a.rs::m.f", "%s", "mod m { fn f() {} }", "#[cfg (a)]\n%s"),
    ("a.rs::m.f", "%s", "mod m { fn f() {} }", "#[cfg_attr(a, cfg(b))]\n%s"),
    ("a.rs::f", "%s", "m! { fn f() {} }", "#[ cfg(a) ]\n%s"),
    ("a.rs::f", "%s", "fn f() {}", "#![cfg (a)]\n%s"),
    ("a.rs::m.f", "mod m {\n%s\n}", "fn f() {}", "  #![cfg(a)]\n%s"),
    ("a.toml::a.b", "%s\nb = 1", "[a]", "[%s]"),
    ("a.toml::a.b.c", "%s\n[a.b]\nc = 1", "[a]", "[%s]"),
]


class Committed(OldCode):
    def __init__(self, source):
        self.source = source

    def recorded(self, anchor, today):
        return Outline(anchor.file, self.source.encode())


def verdict(anchor, committed, today):
    return judge(anchor.file, today.encode(), [anchor], Committed(committed))[0].verdict


@pytest.mark.parametrize(("place", "file", "code", "enclosure"), ENCLOSED)
def test_code_that_is_moved_in_or_out_is_stale(place, file, code, enclosure):
    bare, enclosed = file % code, file % (enclosure % code)
    outside, inside = bound_in(bare, place), bound_in(enclosed, place)
    assert verdict(outside, bare, enclosed) == "stale"
    assert check_in(enclosed, outside).verdict == "unverified"
    assert check_in(enclosed, inside).verdict == "fresh"
    assert check_in(bare, inside).verdict == "stale"


@pytest.mark.parametrize(("place", "file", "code", "enclosure"), ENCLOSED)
def test_an_anchor_from_before_enclosures_counted_stays_fresh(place, file, code, enclosure):
    enclosed = file % (enclosure % code)
    early = bound_in(file % code, place).fingerprint
    anchor = bound_in(enclosed, place).replace(fingerprint=early)
    assert verdict(anchor, enclosed, f"{enclosed}\n\n") == "fresh"


@pytest.mark.parametrize(
    ("place", "source", "old", "new"),
    [
        ("a.js::f", f"test('one', () => {{\n{FUNCTION}\n}})", "one", "two"),
        ("a.js::f", f"a(1).then(() => {{\n{FUNCTION}\n}})", "1", "2"),
        ("a.js::f", f"(function () {{\n{FUNCTION}\n}}())", "}())", "})()"),
        ("a.rb::f", "while a\n  g(1)\n  def f; end\nend", "1", "2"),
        ("a.rs::m.f", "#[cfg(a)]\nmod m { fn f() {} }", "cfg(", "cfg ("),
        ("a.scala::A.B", "enum A:\n  case C(x: Int)\n  case B", "Int", "Long"),
    ],
)
def test_neighbours_and_layout_in_an_enclosure_do_not_count(place, source, old, new):
    assert check_in(source.replace(old, new), bound_in(source, place)).verdict == "fresh"


def test_a_snapshot_shows_that_uncommitted_code_was_moved_and_reanchoring_accepts_it(repo):
    repo.write("a.js", f"{FUNCTION}\n")
    memory = repo.remember("It runs once", "a.js::f")
    repo.write("a.js", f"while (a) {{\n{FUNCTION}\n}}\n")
    assert [each["staleness"] for each in answer(repo, "doctor", "--all")] == ["stale"]
    answer(repo, "reanchor", memory.id)
    assert [each["staleness"] for each in answer(repo, "doctor", "--all")] == ["fresh"]
