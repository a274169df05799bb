"""Changes that a grammar alone would miss."""

import pytest

from legendary_engine.base.errors import Refused
from tests.engine.anchors.judged import bound_in, check_in

TWO_HEADINGS = """\
#ifdef _WIN32
int open_port(HANDLE h)
#else
int open_port(int h)
#endif
{ return setup(h, 9600); }
"""
TWO_BODIES = "class A {\nint F(int x) =>\n#if NET6\n  One(x);\n#else\n  Two(x);\n#endif\n}\n"
SCRIPT = '# /// script\n# dependencies = [\n#   "httpx<1",\n# ]\n# ///\nimport httpx\n'
TABLE = 'variable "a" {}\nresource "b" {\n  glob = "src/*"\n  size = 2\n}\n'
ELSE = "if a:\n    x = 1\nelif b:\n    x = 2\nelse:\n    def f(): return 1\n"
IMPL = "#[cfg(unix)]\nimpl<T: Copy> Read for A<T> {\n    fn f(&self) {}\n}\n"


def changed(place, source, old, new, encoding="utf-8"):
    anchor = bound_in(source.encode(encoding), place)
    assert old in source and check_in(source.encode(encoding), anchor).verdict == "fresh"
    return check_in(source.replace(old, new).encode(encoding), anchor)


@pytest.mark.parametrize(
    ("place", "source", "old", "new"),
    [
        ("a.c::open_port", TWO_HEADINGS, "9600", "19200"),
        ("a.c::open_port", TWO_HEADINGS, "int h", "long h"),
        ("a.cpp::A.A", "API A::A(int n)\n : base{n} {\n  open(1);\n}\n", "(1)", "(2)"),
        ("a.cpp::A.A", "API A::A(int n) NOEXCEPT\n : base{n} {\n open(1);\n}\n", "(1)", "(2)"),
        ("a.cpp::A.A", "A::A(int n)\ntry : b{n} {\n}\ncatch (...) {\n  log(1);\n}\n", "(1)", "(2)"),
        ("a.c::f", "API(1)\nstatic int\nf(void)\n{\n  return 0;\n}\n", "(1)", "(2)"),
        ("a.c::f", "int f(a, b)\nint a;\nint b;\n{\n  return a + b;\n}\n", "+", "-"),
        ("a.cs::A.F", TWO_BODIES, "Two", "Three"),
        ("a.cs::A.F", TWO_BODIES.replace("F(int x)", "F"), "Two", "Three"),
        (
            "a.swift::f",
            "#if os(iOS)\nfunc f(a: A) {\n#else\nfunc f(a: B) {\n#endif\n  g(1)\n}\n",
            "1",
            "2",
        ),
        ("a.swift::x", "let x = a\n#if DEBUG\n  .b(1)\n#endif\n", "1", "2"),
        ("a.rb::f", "def f\n  a do\n  end.b\nend\n", "  end.b\n", "  end.b\n  end.b\n"),
        ("a.kt::f", "context(log: Log)\nfun f() = 1\n", "Log", "Trace"),
        ("a.kt::f", 'fun f() {\n  g($$"""\n  // one\n  """)\n}\n', "one", "two"),
        ("a.ts::f", "const f = g<\n  A\n>(function () {\n  return @@ 1\n})\n", "1", "2"),
        ("a.py::f", "def f(:\n    return '''\n# one\n'''\n", "one", "two"),
    ],
)
def test_all_of_a_definition_is_watched_where_the_grammar_stumbles(place, source, old, new):
    assert changed(place, source, old, new).verdict == "stale"


@pytest.mark.parametrize(
    ("place", "source", "old", "new"),
    [
        ("a.cpp::A", "struct A {\n  int x;\n} PACKED;\n", "PACKED", "ALIGNED"),
        ("a.cpp::A", "struct A {\n  int x;\n};\n", "};", "} PACKED;"),
        ("a.c::a", "struct a {\n  int x;\n} __packed;\n", " __packed", ""),
        ("a.c::a", "typedef enum a { X } PACKED b;\n", "PACKED", "WIDE"),
        ("a.c::f", "void f() {\n  // a\n  g();\n}\n", "// a", "// a \\ "),
        ("a.py::f", "def f():\n    a()\nx = 2\n", "x = 2", "\n# b\n  b()\nx = 2"),
        ("a.py::A.f", "class A:\n    def f():\n        a()\n      return 3\n", "3", "4"),
        ("a.ts::E.C", "enum E { A = 1, B, C }\n", "B,", ""),
    ],
)
def test_what_the_tree_puts_outside_a_definition_is_still_watched(place, source, old, new):
    assert changed(place, source, old, new).verdict == "stale"


def test_an_anchor_from_before_a_macro_after_the_brace_counted_stays_fresh():
    source = "struct A {\n  int x;\n} PACKED;\n"
    anchor = bound_in(source, "a.c::A")
    anchor = anchor.replace(fingerprint=anchor.fingerprint.partition("+")[0])
    assert check_in(f"int y;\n{source}", anchor).verdict == "fresh"
    assert check_in(source.replace("PACKED", "WIDE"), anchor).verdict == "stale"


def test_an_unreadable_declaration_is_watched_along_with_a_readable_namesake():
    macro = "#define intf z_intf\n"
    source = macro + "typedef unsigned long int FAR intf;\n"
    assert changed("a.h::intf", source, "long", "short").verdict == "stale"
    assert check_in(source, bound_in(macro, "a.h::intf")).verdict == "fresh"  # as once saved


def test_a_definition_that_is_watched_as_text_says_so():
    assert "watched as text" in check_in(TWO_BODIES, bound_in(TWO_BODIES, "a.cs::A.F")).reason


def test_the_line_of_an_override_in_a_nameless_object_is_honoured():
    source = (
        "interface Source {\n  fun get(): Int\n  companion object {\n"
        "    val ONE = object : Source {\n\n      override fun get() = 1\n    }\n"
        "    fun two() = object : Source {\n      override fun get() = 2\n    }\n  }\n}\n"
    )
    assert changed("a.kt::get:6", source, "= 1", "= 3").verdict == "stale"
    assert changed("a.kt::Source.get:6", source, "= 1", "= 3").verdict == "stale"
    assert changed("a.kt::get:6", source, "= 2", "= 3").verdict == "fresh"


def test_a_line_that_is_not_in_the_symbol_is_refused_with_one_that_is():
    with pytest.raises(Refused, match=r"not define f on line 5; did you mean a\.py::f:1-2\?"):
        bound_in("def f():\n    return 1\n\ndef g():\n    return 2\n", "a.py::f:5")


def test_a_symbol_in_unmarked_utf16_is_refused_with_the_cause():
    with pytest.raises(Refused, match="UTF-16 with no byte order mark"):
        bound_in("def f(): pass\n".encode("utf-16-le"), "a.py::f")


@pytest.mark.parametrize(("encoding", "word"), [("shift_jis", "一覧表"), ("big5", "成功")])
@pytest.mark.parametrize("place", ["a.c", "a.c::f", "a.cpp:3"])
def test_a_comment_whose_last_byte_is_a_backslash_hides_no_line(place, encoding, word):
    source = f"int f(void) {{\n  // {word}\n  g(1);\n  return 0;\n}}\n"
    assert changed(place, source, "g(1)", "g(2)", encoding).verdict == "stale"


def test_a_string_whose_last_byte_is_a_backslash_hides_nothing():
    source = 'class A {\n  void f() { g("表", "http://a"); }\n  void h() { }\n}\n'
    assert changed("a.java::A.f", source, "//a", "//b", "shift_jis").verdict == "stale"
    assert changed("a.java::A.h", source, "//a", "//b", "shift_jis").verdict == "fresh"


@pytest.mark.parametrize(
    ("place", "source"),
    [
        ("a.py", "# note\rx = 1\r"),
        ("a.c", "// note\rint x = 1;\r"),
        ("a.java", "// note\rclass A { int x = 1; }\r"),
        ("a.py::x", "# note\rx = 1\r"),
        ("a.py", "a = 0\nb = 0\n# note\rx = 1\n"),
        ("a.cs", "class A {\n// note\u2028int x = 1;\n}\n"),
        ("a.java::A", "class A {\n// note \\u000a int x = 1;\n}\n"),
    ],
)
def test_a_comment_ends_at_any_line_end(place, source):
    assert changed(place, source, "x = 1", "x = 2").verdict == "stale"


@pytest.mark.parametrize(
    ("place", "source", "opening", "closing"),
    [
        ("a.tf:4", TABLE, "/*", "*/"),
        ("a.sql:2", "-- see db/*.sql\nDROP TABLE a;\nSELECT 1; /* one */\n", "/*", "*/"),
        ("a.sql:2", "/* one */\nDROP TABLE a;\n", "/*", "*/"),
        ("a.vue:2", "<template>\n  <Cart />\n</template>\n", "<!--", "-->"),
        ("a.lua:1", "local a = 1\n", "--[[", "]]"),
        ("a.c:1", "int a = 1;\n", "#if 0", "#endif"),
        ("a.kt:1", "val a = = 1\n", "/*", "*/"),
    ],
)
def test_a_range_that_is_commented_out_or_in_is_stale(place, source, opening, closing):
    wrapped = f"{opening}\n{source}{closing}\n"
    assert check_in(wrapped, bound_in(source, place)).verdict == "stale"
    assert check_in(f"{opening}\n\n{closing}\n{source}", bound_in(source, place)).verdict == "fresh"
    file, line = place.split(":")
    assert check_in(source, bound_in(wrapped, f"{file}:{int(line) + 1}")).verdict != "fresh"


@pytest.mark.parametrize(
    ("place", "source", "old", "new"),
    [
        ("a.py", SCRIPT, "<1", "<2"),
        ("a.py:1-6", SCRIPT, "<1", "<2"),
        ("a.sh", "#!/bin/sh\n#SBATCH --mem=4G\nrun\n", "4G", "8G"),
        ("a.sh", "#!/bin/sh\n#$ -l h_vmem=4G\nrun\n", "4G", "8G"),
        ("a.sh", "#!/usr/bin/env nix-shell\n#! nix-shell -p jq\nrun\n", "jq", "yq"),
        ("a.py", "# MAGIC %sql\n# MAGIC DROP TABLE a\nx = 1\n", "TABLE a", "TABLE b"),
        ("a.scala", "// MAGIC %run ./a\nval x = 1\n", "./a", "./b"),
        ("a.py", "# cython: boundscheck=False\nx = 1\n", "False", "True"),
        ("a.java", "//DEPS a:b:1\nclass A {}\n", ":1", ":2"),
        ("a.php::A", '<?php\n/**\n * @ORM\\Table(name="a")\n */\nclass A {}\n', '"a"', '"b"'),
        ("a.go::ExampleF", "package a\nfunc ExampleF() {\n\tF()\n\t// Output: 1\n}\n", "1", "2"),
    ],
)
def test_a_comment_that_a_tool_acts_on_counts(place, source, old, new):
    assert changed(place, source, old, new).verdict == "stale"


def test_prose_beside_such_a_comment_does_not_count():
    source = "#!/bin/sh\n#SBATCH --mem=4G\n# Run it\n#TODO Run less\nrun\n"
    assert changed("a.sh", source, "Run", "Start").verdict == "fresh"


@pytest.mark.parametrize(
    ("place", "source", "old", "new"),
    [
        ("a.rs::A.f", IMPL, "Read", "Write"),
        ("a.rs::A.f", IMPL, "Copy", "Send"),
        ("a.rs::A.f", IMPL, "unix", "windows"),
        ("a.rs::f", "cfg_net! {\n    fn f() {}\n}\n", "cfg_net", "cfg_io"),
        ("a.rs::f", "#[cfg(a)]\nouter! { inner! { fn f() {} } }\n", "(a)", "(b)"),
        ("a.rs::A.f", "impl T for A {\n    cfg_net! { fn f() {} }\n}\n", "T for", "U for"),
        ("a.rs::f", "cfg_if! { if #[cfg(a)] {} else { fn f() {} } }\n", "(a)", "(b)"),
        ("a.py::f", ELSE, "if a", "if c"),
        ("a.py::f", ELSE, "elif b", "elif c"),
        ("a.py::A.f", "if a:\n  class A:\n    def f(): pass\n", "if a", "if not a"),
        ("a.py::f", "try:\n  import a\nexcept E:\n  def f(): pass\n", "E:", "F:"),
        ("a.c::f", "#if A\nint g;\n#else\nint f() { return 1; }\n#endif\n", "#if A", "#if B"),
        ("a.c::N", "#ifndef N\n#define N 1\n#endif\n", "ifndef", "ifdef"),
        ("a.cs::A.F", "class A {\n#if DEBUG\n  void F() {}\n#endif\n}\n", "DEBUG", "TRACE"),
        ("a.swift::f", "#if DEBUG\nfunc f() {}\n#endif\n", "DEBUG", "!DEBUG"),
        ("a.swift::A.f", "extension A where T: B {\n  func f() {}\n}\n", "B", "C"),
        ("a.js::f", "if (a) {\n} else {\n  function f() {}\n}\n", "(a)", "(b)"),
        ("a.php::f", "<?php\nif (!a()) {\n  function f() {}\n}\n", "!a", "a"),
        ("a.rb::f", "unless a\n  def f; end\nend\n", "unless", "if"),
        ("a.rb::f", "def f\nend if a\n", "if a", "if b"),
        ("a.sh::f", "case $a in\n  x) f() { :; } ;;\nesac\n", "x)", "y)"),
        ("a.sh::X", '[ -n "$a" ] && X=1\n', "-n", "-z"),
        ("a.go::F", "//go:build linux\n\npackage a\n\nfunc F() {}\n", "linux", "darwin"),
    ],
)
def test_what_decides_whether_a_definition_exists_is_part_of_it(place, source, old, new):
    found = changed(place, source, old, new)
    assert found.verdict == "stale"
    assert "condition" in found.reason


def test_neither_another_branch_nor_an_include_guard_is_a_condition():
    assert changed("a.py::f", ELSE, "x = ", "y = ").verdict == "fresh"
    header = "#ifndef A_H\n#define A_H\nint f(void);\n#endif\n"
    assert changed("a.h::f", header, "A_H", "B_H").verdict == "fresh"


@pytest.mark.parametrize("file", ["a.java", "a.cpp", "a.cs"])
def test_one_side_of_a_merge_conflict_is_not_fresh_and_the_rest_of_the_file_is(file):
    ours, rest = "  int f() { return 1; }\n", "  int g() { return 2; }\n};\n"
    before = f"class A {{\n{ours}{rest}"
    after = f"class A {{\n<<<<<<< HEAD\n{ours}=======\n>>>>>>> topic\n{rest}"
    places = f"{file}::A.f", f"{file}:2", f"{file}::A.g"
    verdicts = [check_in(after, bound_in(before, place)).verdict for place in places]
    assert verdicts == ["stale", "stale", "fresh"]


def test_an_unindented_condition_is_seen_in_a_file_with_an_error():
    function = "f() {\n  a\n}\n"
    source = function + "\ng() {\n  case $a\n  1) b ;;\n  esac\n}\n"
    assert changed("a.sh::f", source, function, f"if c; then\n{function}fi\n").verdict == "stale"


@pytest.mark.parametrize(
    ("place", "sound", "half_written"),
    [
        ("a.c::T", "static op T[] = {\n  A(1),\n#define B 1\nOPS\n#undef B\n  A(2),\n};\n", "g(;"),
        ("a.c::f", "void f() {\n  a(1);\nTRACE\n\n  a(2);\n}\n", "void g() {\n  h(;\n}"),
        (
            "a.ts::f",
            "const f = <T extends A>(\n  a: A,\nb: B\n): T => {\n  a(2)\n}\n",
            "const g = (a: A) => {\n  if (h(a)) {\n    i({ j: [k\n  }\n}\n",
        ),
        (
            "a.cpp::f",
            "namespace n {\nvoid f() {\n  if (a) {\n    b();\nreturn;\n  }\n  a(2);\n}\n",
            "void\n  if (h(a)) {\n    i(j(k));\n  }\n}\n}\n",
        ),
    ],
)
def test_a_line_at_the_margin_ends_no_definition_while_a_neighbour_is_half_written(
    place, sound, half_written
):
    damaged = f"{sound}\n{half_written}\n"
    assert changed(place, damaged, "(2)", "(3)").verdict == "stale"
