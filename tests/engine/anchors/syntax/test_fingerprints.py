"""Pairs that a fingerprint must take for the same code, and pairs that it must tell apart."""

import pytest

from legendary_engine.anchors.verdicts.outline import Outline
from tests.engine.anchors.judged import encoded, verdict

SAME = [
    ("py", "x = u'a' 'b\\'c'", 'x = (\n    "ab\'c"\n)'),
    ("py", "f(a, [1, 2], k=0XFF)", "f(\n a,\n [1, 2,],\n k=0xff,\n)"),
    ("py", "if (a and b) or c: d; e", "if a and b or c:\n\td\n\te"),
    ("py", "for (a, b) in c: return (a, b)", "for a, b in c:\n  return a, b"),
    ("py", "with a as b, \\\n c as d: pass", "with (\n a as b,\n c as d,\n): pass"),
    ("py", "from a import (b, c,)", "from a import b, c"),
    ("py", "class A():\n 'old'\n x = 1.", 'class A:\n """New."""\n x = 1.0  # noqa'),
    ("py", "x = f'{a+b}' 'c'", 'x = f"{a + b}c"  # type: ignore'),
    ("js", "f(x => x, {'a': 'it\\'s'}, new B)", 'f(\n(x) => x, { a: "it\'s", }, new B(),\n);'),
    ("js", "x = a && b || c * d % e", "x = (a && b) || (c * d) % e;"),
    ("js", "a()\n;[1.50].map(b)", "a();\n[1.5].map(b);"),
    ("js", "x = <p a='b'>one two <i/></p>", 'x = (\n<p a="b">\n one\n two{" "}\n <i />\n</p>\n);'),
    ("ts", "type A = { a: 1, b: (B) } | C", "type A =\n | { a: 1; b: B; }\n | C;"),
    (
        "go",
        "func f() (int) { if (a) { b(1); c() } }",
        "func f() int {\nif a {\nb(\n1,\n)\nc()\n}\n}",
    ),
    ("ts", "interface A { (): B; <T>(a: T): C }", "interface A {\n (): B\n <T>(a: T): C\n}"),
    ("go", 'import (\n"b"\n"a"\n)', 'import (\n"a"\n"b"\n)'),
    ("rs", "fn f() { g(|x| x, vec![1, 2]) }", "fn f() { g(|x| { x }, vec![1, 2,],) }"),
    ("rs", "fn f() { match a { b => return, } }", "fn f() { match a { b => { return; } } }"),
    ("rs", "use b::{d, c};\nuse a::e;", "use a::e;\nuse b::{c, d};"),
    ("c", '#define A(x) x+1\nchar*s="ab";', '#  define A(x) \\\n  x + 1\nchar *s = "a"\n "b";'),
    ("cpp", "A<B<int> > x;", "A<B<int>> x;"),
    ("java", "class A{int f(){return 1;}}", "class A {\n/** Doc. */\nint f() {\nreturn 1;\n}\n}"),
    ("kt", "fun f() { g(a, b).h() }", "fun f() {\n  g(\n    a,\n    b\n  )\n  .h()\n}"),
    ("sh", "a b | c", "a \\\n  b |\n  c # why"),
    ("yaml", "a:\n- 'b'\nc: d e\nf: |\n  g\n", 'a:\n    - "b"\nc: d\n  e\nf: |\n    g\n'),
    ("json", '{"a":[1,2]}', '{\n "a": [\n  1,\n  2\n ]\n}'),
    ("toml", "a=['b']", 'a = [\n  "b",\n]'),
    ("md", "A\n=\n\n* one two", "# A\n\n- one\n  two"),
    ("txt", "a\nb", "a  \n\nb\n"),
    ("tsx", "x = <p>\n a\n <b />\n</p>", "x = <p>\n a\n {/* why */}\n <b />\n</p>"),
    ("kt", "class A { fun f() { g() } }", "class A {\n fun f() {\n g()\n }\n}"),
    ("kt", "enum class A { B, C }", "enum class A {\n B,\n C\n}"),
    ("js", "async function f() { await (a.b()) }", "async function f() { await a.b() }"),
    ("scala", "def f = g(1)", "def f =\n  g(1)"),
    ("sh", "f() {\n a\n}", "f()\n{\n a\n}"),
]

DIFFERENT = [
    ("py", "x = (a,)", "x = (a)"),
    ("py", "x[a,]", "x[a]"),
    ("py", "(a + b) * c", "a + b * c"),
    ("py", "(a < b) < c", "a < b < c"),
    ("py", "a & (b ^ c)", "a & b ^ c"),
    ("py", "assert (a, b)", "assert a, b"),
    ("py", "x = ['a', 'b']", "x = ['a' 'b']"),
    ("py", "x = '\\n'", "x = r'\\n'"),
    ("py", "x = '{a}'", "x = f'{a}'"),
    ("py", "x = f'{a=}'", "x = f'{a = }'"),
    ("py", "x = 'aaa\\nbbb'", "x = 'ccc\\nddd'"),
    ("py", "x = (a +\n b)", "x = a +\n b"),
    ("py", "if a:\n  b\n  c", "if a:\n  b\n    c"),
    ("py", "#!/usr/bin/python2\nx", "#!/usr/bin/python3\nx"),
    ("js", "function f() { return (a) }", "function f() { return\n(a) }"),
    ("js", "a\n++b", "a++\nb"),
    ("js", "a;\n(b)", "a\n(b)"),
    ("js", "f = () => ({})", "f = () => {}"),
    ("js", "f = () => ({a: 1})", "f = () => {a: 1}"),
    ("js", "(a?.b).c", "a?.b.c"),
    ("js", "new (a())()", "new a()()"),
    ("js", "f((a, b))", "f(a, b)"),
    ("js", "x = [a,,]", "x = [a,]"),
    ("js", "if (a); b()", "if (a) b()"),
    ("js", "x = `a ${b}`", "x = `a  ${b}`"),
    ("js", "x = <p><b/> <i/></p>", "x = <p><b/>\n<i/></p>"),
    ("ts", "type A = (B | C)[]", "type A = B | C[]"),
    ("ts", "x = (a as T) | b", "x = a as T | b"),
    ("go", "//go:build linux\n\npackage a", "//go:build windows\n\npackage a"),
    ("go", '// #define N 1\nimport "C"', '// #define N 2\nimport "C"'),
    ("go", "func f() { return\ng() }", "func f() { return g() }"),
    ("rs", "fn f() { g((a,)) }", "fn f() { g((a)) }"),
    ("rs", "fn f() { m!((a,)) }", "fn f() { m!((a)) }"),
    ("rs", "fn f() { g(|| { a; }) }", "fn f() { g(|| a) }"),
    ("rs", "#[cfg(x)]\nuse b;\nuse a;", "#[cfg(x)]\nuse a;\nuse b;"),
    ("c", "#define A(x) x", "#define A (x) x"),
    ("c", "#define A 1\n+ 2", "#define A 1 + 2"),
    ("c", "int x = a - -b;", "int x = a--b;"),
    ("c", 'char *s = "\\x1" "2";', 'char *s = "\\x12";'),
    ("c", "// a\nint x;", "// a \\\nint x;"),
    ("cpp", 'auto s = R"(" a // b)";', 'auto s = R"(" a // c)";'),
    ("java", "class A { int f() { return 1; } }", "class A { int f() { return 1 } }"),
    ("kt", "fun f() { a\n-b }", "fun f() { a -b }"),
    ("swift", "func f() { a\n(b) }", "func f() { a(b) }"),
    ("rb", "a -b", "a - b"),
    ("rb", "a [0]", "a[0]"),
    ("rb", "x = <<A\n  b\nA", "x = <<A\n b\nA"),
    ("php", "<?php $a = <<<A\n  b\nA;", "<?php $a = <<<A\n b\nA;"),
    ("scala", "def f =\n  if a then\n    b\n    c", "def f =\n  if a then\n    b\n  c"),
    ("sh", "a=b c", "a= b c"),
    ("sh", 'a b"c"', 'a b "c"'),
    ("sh", "a $(b)c", "a $(b) c"),
    ("sh", "a ${b}c", "a ${b} c"),
    ("sh", "a 2>b", "a 2 >b"),
    ("sh", "a .\nb", "a . b"),
    ("sh", "cat <<A\n  b\nA", "cat <<A\n b\nA"),
    ("yaml", "a:\n  b: 1\n  c: 2", "a:\n  b: 1\nc: 2"),
    ("yaml", "a: no", "a: 'no'"),
    ("yaml", "a: |\n  b\n  c", "a: |\n  b\n   c"),
    ("yaml", "a: |\n  b\n  # c", "a: |\n  b\n  # d"),
    ("md", "- a\n- b", "- a\n  - b"),
    ("md", "a\nb", "a\n\nb"),
    ("js", "function* f() { yield\n(a) }", "function* f() { yield\na }"),
    ("ts", "x = (new a)!", "x = new a!"),
    ("ts", "x = (new a())!.b", "x = new a!.b"),
    ("ts", "x = !(<T>b)!", "x = !<T>b!"),
    ("ts", "x = await (await a)`t`", "x = await await a`t`"),
    ("ts", "x = -b && (a & c) as T", "x = -b && a & c as T"),
    ("ts", "x = (b as T) ** (a as T) satisfies T", "x = (b as T) ** a as T satisfies T"),
    ("ts", "f = x => await (a)`t`", "f = x => await (a`t`)"),
    ("js", "function f() { await (a).b }", "function f() { await (a.b) }"),
    ("sh", "a {b,c}", "a { b,c}"),
    ("tsv", "a\tb\t", "a\tb"),
    ("mk", "a:\n\tb", "a:\nb"),
]


@pytest.mark.parametrize(("suffix", "one", "other"), SAME)
def test_what_a_formatter_changes_is_ignored(suffix, one, other):
    """S1"""
    assert verdict(f"a.{suffix}", one.encode(), other.encode()) == "fresh"


@pytest.mark.parametrize(("suffix", "one", "other"), DIFFERENT)
def test_small_differences_of_meaning_are_seen(suffix, one, other):
    assert verdict(f"a.{suffix}", one.encode(), other.encode()) == "stale"


def fingerprint(file, source, symbol, renamed_from=None):
    outline = Outline(file, encoded(source))
    return outline.fingerprint(outline.named(symbol)[0], renamed_from)


def test_a_fingerprint_does_not_depend_on_where_the_definition_stands():
    alone = fingerprint("a.py", "def f(x):\n  return x", "f")
    assert alone == fingerprint("b.py", "y = 1\nclass B:\n    def f(x):\n        return x", "B.f")


def test_a_pure_rename_has_its_old_fingerprint_recursion_included():
    source = "class A:\n def {0}(self, n):\n  return self.{0}(n - 1)"
    old = fingerprint("a.py", source.format("walk"), "A.walk")
    assert fingerprint("a.py", source.format("visit"), "A.visit") != old
    assert fingerprint("a.py", source.format("visit"), "A.visit", "A.walk") == old


def test_the_constructor_of_a_renamed_class_has_its_old_fingerprint():
    source = "class {0} {{ {0}({0} other) {{ copy(other); }} }}"
    old = fingerprint("A.java", source.format("A"), "A.A")
    assert fingerprint("B.java", source.format("B"), "B.B", "A.A") == old


def test_delegating_to_another_method_is_not_a_rename():
    source = "def {0}(key):\n return db.{0}(key)"
    old = fingerprint("a.py", source.format("get"), "get")
    assert fingerprint("a.py", source.format("drop"), "drop", "get") != old
