"""Code as people write it, in the languages that have no formatter or corpus to be tried on."""

import re

import pytest

from legendary_engine.anchors.binding import Binder
from legendary_engine.anchors.verdicts.judging import judge
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.model.anchor_syntax import parse_anchor
from tests.engine.anchors.judged import verdict_after
from tests.support import FIXTURES

# What someone would type, and text from the first line of what they mean.
NAMES = {
    "kt": {
        "String.slug": "val String.slug",
        "List<T>.second": "List<T>.second",
        "Status.PAID": "PAID(2)",
        "Check.ok": "fun ok",
        "Orders.limit": "val limit",
        "Orders.Companion": "companion object",
        "Orders.Companion.create": "fun create",
        "Orders.TAG": "const val TAG",
        "Cursor.next": "count++",
        "loads an order": "`loads an order`",
        "shop.orders.legacy": "@Deprecated",
        "Marker": "@Target",
    },
    "swift": {
        "minItems": "let maxItems",
        "Store.Item": "associatedtype",
        "Store.count": "var count",
        "Status.paid": "case open",
        "Orders.load(id:then:):34": "@discardableResult",
        "Orders.==": "static func ==",
        "Orders.reset()": "func reset",
        "Array.sum": "var sum",
    },
    "scala": {
        "Color.Blue": "case Green",
        "Repo.hits": "var hits",
        "Orders.high": "val (low, high)",
        "Orders.apply": "def apply",
        "shout": "def shout",
    },
    "rb": {
        "Shop::Order::STATES": "STATES =",
        "Order#name": "attr_reader",
        "Order.recent": "scope :recent",
        "Order.build": "def build",
        "Order#[]": "def []",
        "Order#<=>": "def <=>",
        "Api::Error": "class Api::Error",
    },
    "php": {
        "\\App\\Orders\\Order::load()": "#[Route",
        "Order::FLOOR": "const int",
        "Order->repo": "__construct",
        "Status::Open": "case Open",
    },
    "cs": {
        "Status.Paid": "enum Status",
        "Shop.Orders.Orders<T>.LoadAsync<K>": "[HttpGet",
        "Orders.operator int": "implicit operator",
        "Orders.Modern": "int Modern",
    },
    "sh": {"log::info": "log::info()", "deploy-app": "function deploy-app", "B": "export A"},
    "cpp": {
        "shop::detail::Pool": "template <typename T, int N = 4>",
        "Pool<T, N>::at": "template <typename T, int N>",
        "Pool::operator()": "operator()",
        "Pool::~Pool": "~Pool()",
        "Pool::n_": "int n_",
        "Status::Paid": "enum class",
        "CartTest.Removes": "Removes",
    },
    "tsx": {"handleClick": "useCallback", "Props.render": "interface Props", "View.load": "@Get"},
}


def sample(suffix):
    return (FIXTURES / f"languages/orders.{suffix}").read_text(encoding="utf-8")


@pytest.mark.parametrize("suffix", NAMES)
def test_things_are_found_by_the_names_that_people_type(repo, suffix):
    repo.write(f"a.{suffix}", sample(suffix))
    binder = Binder(repo.layout)
    for typed, text in NAMES[suffix].items():
        excerpt = binder.bind(parse_anchor(f"a.{suffix}::{typed}"))
        assert text in excerpt.text.partition("\n")[0], typed


@pytest.mark.parametrize("suffix", NAMES)
def test_comments_blank_lines_and_wider_indentation_change_nothing(suffix):
    outline = Outline(f"a.{suffix}", sample(suffix).encode())
    anchors = [outline.excerpt_of(definition).anchor for definition in outline.definitions]
    comment = "# why" if suffix in ("rb", "sh") else "// why"
    strings = r'(?s:""".*?"""|<<+~?([A-Z]+).*?\n *\1|`\n.*?`|<>.*?</>)'

    def spread(match):
        return match[0] if match[2] is None else f"\n\n{comment}\n{match[2] * 2}"

    text = re.sub(rf"{strings}|(?<!\\)\n( *)", spread, outline.text)
    checks = judge(outline.file, text.encode(), anchors)
    assert [check.anchor.symbol for check in checks if check.verdict != "fresh"] == []


@pytest.mark.parametrize(
    ("place", "source"),
    [
        ("a.kt::f", 'val a = 1\n@Deprecated("2")\n@Suppress("x")\nfun f() = 1\n'),
        ("a.kt::f", "@Preview(n = 2)\n/** Doc. */\n@Composable private fun f() {\n}\n"),
        ("a.kt::f", "context(Log2)\nfun f() = 1\n"),
        ("a.cs::F", "class A {\n#if X\nint F() => 1;\n#else\nint F() => 2;\n#endif\n}"),
        ("a.cs::F", "class A { void F() {\n#if X\na();\n#elif Y2\nb();\n#endif\n} }"),
        ("a.cs::B", "enum E { A = 2, B }"),
        ("a.c::B", "enum E { A = 2, B };"),
        ("a.c::F", "#define F(a) \\\n a /* why */ \\\n + 2\n"),
        ("a.cpp::A.f", "class A { void f(int n = 2); };\nvoid A::f(int n) {}"),
        ("a.cpp::f:1", "void f(int a2, int b);\nvoid f(int a) {}"),
        ("a.cpp::f", 'extern "C2" int f() {}'),
        ("a.scala::f", "extension (a: T2)\n  def f = a\n"),
        ("a.rb::F", "F ||= 2"),
    ],
)
def test_every_part_of_a_definition_is_watched(place, source):
    assert verdict_after(place, source, "2", "3") == "stale"


@pytest.mark.parametrize(
    ("place", "source"),
    [
        ("a.kt::A.A", "class A(val a: Int) {\n fun f() = 2\n}\nfun g( {\n"),
        ("a.kt::f", "class A { fun f() = 1 /* 2 */ }\n"),
        ("a.kt::g", "@A(2)\nfun f() = 1\n@B\nfun g() = 1\n"),
        ("a.cs::A", "class A {\n#region Part2\n#pragma warning disable CS2\n#endregion\n}"),
        ("a.cs::F", "class A { void F() {\n#if X\na();\n#else\nb(); // 2\n#endif\n} }"),
        ("a.c::B", "enum E { A, B, C = 2 };"),
        ("a.c::F", "#define F 1 /* why */\n#define G 2\n"),
        ("a.c::f", "__BEGIN_DECLS\nextern int f (int a) __THROW __wur;\nint g = 2;"),
        ("a.md::C#", "# C#\nx\n# C\n2\n"),
    ],
)
def test_neighbours_and_notes_are_not_watched(place, source):
    assert verdict_after(place, source, "2", "3") == "fresh"
