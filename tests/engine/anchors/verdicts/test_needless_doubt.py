"""Code that stays fresh, and can be anchored, whatever stands beside it."""

import re

import pytest

from legendary_engine.base.errors import Refused
from tests.engine.anchors.judged import bound_in, check_in

KOTLIN = """\
class Pool {
  fun before(): Int {
    return 1
  }

  fun edited(c: Int) {
    BODY
  }

  fun after() = 2
}

fun last() = 3
"""


def verdict(place, source, old, new):
    assert old in source
    return check_in(source.replace(old, new), bound_in(source, place)).verdict


@pytest.mark.parametrize(
    "body",
    [
        "open = true",
        "run { open(c) }",
        "val s = suspend { 9 }",
        'val s = $$"${a}"',
        "when (c) {\n      is Int if c > 0 -> 1\n      else -> 2\n    }",
        "}\n\n  context(log: Log)\n  fun other() {",
        "if (c > 0) {",
        'call("unfinished',
    ],
)
def test_what_kotlins_grammar_lacks_disturbs_no_other_definition(body):
    plain, odd = KOTLIN.replace("BODY", "go()"), KOTLIN.replace("BODY", body)
    for symbol in ("Pool.before", "Pool.after", "last"):
        assert check_in(odd, bound_in(plain, f"a.kt::{symbol}")).verdict == "fresh"
        assert check_in(plain, bound_in(odd, f"a.kt::{symbol}")).verdict == "fresh"
    assert verdict("a.kt::Pool.edited", odd, "c: Int", "c: Long") == "stale"


@pytest.mark.parametrize(
    ("place", "source", "comment"),
    [
        ("a.py::first", "def first[T = str](a: T):\n    HERE\n    return a\n", "# it's a note"),
        ("a.ts::Feed", "interface Feed<out T> {\n  HERE\n  next(): T\n}\n", "// it's a note"),
        ("a.ts::Feed", "interface Feed<in out T> {\n  HERE\n  next(): T\n}\n", "/* a note */"),
        ("a.swift::f", "func f() {\n  HERE\n  done(.success(()))\n}\n", "// it's a note"),
        ("a.swift", "func f() {\n  HERE\n  done(.success(()))\n}\n", "// it's a note"),
        ("a.kt::f", 'fun f() {\n  HERE\n  g($$"${a}")\n}\n', "/* a /* nested */ note */"),
    ],
)
def test_a_sure_comment_is_ignored_where_the_grammar_fails(place, source, comment):
    before = re.sub(r" *HERE\n", "", source)
    assert check_in(source.replace("HERE", comment), bound_in(before, place)).verdict == "fresh"


@pytest.mark.parametrize("between", ["", "/** Two. */\n"])
def test_a_scala_overload_after_an_indented_body_is_anchored_by_its_line(between):
    source = f"def f(a: Int): Int =\n  a + 1\n\n{between}def f(a: String): Int = 2\n"
    source = "object A {\n" + re.sub(r"(?m)^(?=.)", "  ", source) + "}\n"
    place = f"a.scala::A.f:{source.count(chr(10)) - 1}"
    assert verdict(place, source, "= 2", "= 3") == "stale"
    assert verdict(place, source, "+ 1", "+ 2") == "fresh"
    with pytest.raises(Refused) as refusal:
        bound_in(source, "a.scala::f")
    offered = re.findall(r"a\.scala::[\w.:-]+", str(refusal.value))
    assert len({bound_in(source, each).fingerprint for each in offered}) == 2


def test_a_shell_function_after_an_expansion_that_the_grammar_lacks_is_anchored():
    source = 'f() {\n  b="${a:+${a};}1"\n}\n\ng() {\n  echo 2\n}\n'
    assert verdict("a.sh::g", source, "}1", "}3") == "fresh"
    assert verdict("a.sh::g", source, "2", "3") == "stale"
    assert verdict("a.sh::f", source, "}1", "}3") == "stale"


def test_a_c_function_whose_two_branches_both_open_a_brace_is_anchored():
    source = (
        "int f(int a) {\n#if A\n  if (a) {\n#else\n  if (!a) {\n#endif\n    g(1);\n  }\n"
        "  return 2;\n}\n\nint h(void) { return 3; }\n"
    )
    assert verdict("a.c::f", source, "!a", "-a") == "stale"
    assert verdict("a.c::f", source, "2", "4") == "stale"
    assert verdict("a.c::f", source, "3", "4") == "fresh"
    assert verdict("a.c::h", source, "2", "4") == "fresh"


@pytest.mark.parametrize(
    ("place", "source"),
    [
        ("a.cs::Foo", "class Foo { int a = 1; }\nclass Foo<T> { int a = 2; }\n"),
        ("a.py::f", "def f(): return 1\ndef f(): return 2\n"),
        ("a.rb::A.f", "class A; def f; 1; end\ndef self.f; 2; end; end\n"),
        (
            "a.cpp::f",
            "namespace a { int f() { return 1; } }\nnamespace b { int f() { return 2; } }\n",
        ),
        ("a.js::f", "it(() => { function f() { 1 } })\nit(() => { function f() { 2 } })\n"),
    ],
)
def test_namesakes_are_told_apart_by_their_lines(place, source):
    found = [verdict(f"{place}:{line}", source, old, "3") for line in (1, 2) for old in "12"]
    assert found == ["stale", "fresh", "fresh", "stale"]
    assert verdict(place, source, "2", "3") == "stale"


def test_a_namesake_is_followed_when_others_come_or_go_and_never_taken_for_its_twin():
    one, two = "def f(): return 1\n", "def f(): return 2\n"
    second = bound_in(one + two, "a.py::f:2")
    assert [check_in(text, second).verdict for text in (two, one + one + two, one)] == [
        *("fresh", "fresh", "orphaned")
    ]
    assert check_in(one + two, bound_in(one + one, "a.py::f:2")).verdict == "stale"


def test_an_item_in_a_rust_macro_is_watched_like_any_other():
    source = "cfg_net! {\n    /// Opens.\n    #[inline]\n    fn f() -> u8 { 1 }\n}\n"
    edits = [("Opens", "Starts"), ("inline", "cold"), ("1", "2")]
    assert [verdict("a.rs::f", source, *edit) for edit in edits] == ["fresh", "stale", "stale"]


def test_namesakes_on_one_line_are_watched_together():
    source = "function f(){a()}it(()=>{function f(){b()}});function g(){c()}\n"
    found = [verdict("a.js::f:1", source, old, "d()") for old in ("a()", "b()", "c()")]
    assert found == ["stale", "stale", "fresh"]


def test_a_getter_and_its_setter_stay_together():
    source = "class A:\n  @property\n  def f(s): return 1\n  @f.setter\n  def f(s, v): s.v = 2\n"
    assert verdict("a.py::A.f:3", source, "2", "3") == "stale"


def test_a_field_does_not_stand_in_for_a_method_of_its_name():
    field, method = "struct A { len: u8 }\n", "impl A { fn len(&self) -> u8 { 1 } }\n"
    assert verdict("a.rs::A.len", field + method, "len: u8", "len: u16") == "fresh"
    assert verdict("a.rs::A.len", field + method, method, "") == "orphaned"
    assert verdict("a.rs::A.len:1", field + method, "len: u8", "len: u16") == "stale"


@pytest.mark.parametrize(
    ("place", "source", "old", "new"),
    [
        ("a.cs::Foo", "class Foo { }\n", "}", "}\nclass Foo<T> { }"),
        ("a.sh::g", "b=1\ng() { :; }\n", "1", '"${a:+${a};}1"'),
        ("a.rb::A.g", "class A\n  def f\n    a\n  end\n\n  def g; end\nend\n", " a\n", " if a\n"),
        ("a.py::A.g", "class A:\n  def f():\n    a()\n  def g(): pass\n", "a()", "a("),
        ("a.go::G", "package a\nfunc F() {\n\ta()\n}\n\nfunc G() {}\n", "a()", "if a {"),
        ("a.c::g", "#if A\nint f() {\n  a();\n}\n#else\nint g() {}\n#endif\n", "a();", "a("),
        ("a.rb::A.g", "class A\n  def f\n    a do\n    end\n  end\n  def g; end\nend\n", " do", ""),
        ("a.rs::f", "cfg_net! {\n    fn f() {}\n    fn g() { a() }\n}\n", "a()", "let"),
        ("a.rs::f", "fn f() {}\n", "\n", "\ncfg_net! { fn f() { other() } }\n"),
        ("a.c::a", "typedef struct a { int x; } NAME;\n", "NAME", "OTHER"),
        ("a.c::STEP", "void f() {\n#define STEP 1\n  a();\n}\n", "a()", "b()"),
        ("a.ts::E.B", "enum E { A, B, C }\n", "C", "D"),
        ("Makefile:3", "a:\n\techo\nb: c\n\tls x/*/y\n", "echo", "rm build/*"),
    ],
)
def test_an_edit_beside_an_anchor_does_not_disturb_it(place, source, old, new):
    assert verdict(place, source, old, new) == "fresh"
