"""What a definition takes from its place in the file, such as its number in an enum, counts."""

import pytest

from legendary_engine.anchors import fingerprints
from tests.engine.anchors.judged import bound_in, check_in
from tests.engine.anchors.verdicts.test_enclosures import verdict
from tests.team.team_support import answer

JAVA = "enum E {\n  A,\n  B,\n  C\n}\n"
PYTHON = "class E(Enum):\n  A = 1\n  Z = 5\n  Y = auto()\n  B = auto()\n  C = auto()\n"
SWIFT = "enum E: Int {\n  case a = 1, z = 5\n  case y\n  case b\n}\n"
MACRO = "#define N 1\nint x;\n"
DISPLACED = [
    ("a.java::E.B", JAVA, "A,\n  B", "B,\n  A"),
    ("a.java::E.A", JAVA, "A,\n  B", "B,\n  A"),
    ("a.kt::E.B", "enum class E { A, B }", "A, B", "B, A"),
    ("a.kt::K.E.B", "class K {\ncompanion object {\nenum class E { A, B }\n}\n}", "A, ", ""),
    ("a.scala::E.B", "enum E:\n  case A\n  case B\n", "case A", "case A, Z"),
    ("a.py::E.B", PYTHON, "  Y = auto()\n", ""),
    ("a.py::E.B", PYTHON, "5", "6"),
    ("a.swift::E.b", SWIFT, "  case y\n", ""),
    ("a.swift::E.b", SWIFT, "5", "6"),
    ("a.sh::f", "f() { a; }\n", "}", "} &"),
    ("a.sh::X", "export X=1\n", "1", "1 &"),
    ("a.sh::X", "while read a; do\n  X=1\ndone\n", "while", "b | while"),
    ("a.c::N", MACRO, "int", "#undef N\nint"),
]


def earlier_anchors(source, place):
    """The anchors that were made before placements counted."""
    anchor = bound_in(source, place)
    code, context = (
        fingerprints.code_of(anchor.fingerprint),
        fingerprints.context_of(anchor.fingerprint),
    )
    hints = fingerprints.hints_of(anchor.fingerprint)
    for early in (f"fp1:{code}", f"fp3:{code}+{context}" if context else f"fp2:{code}"):
        yield anchor.replace(fingerprint=fingerprints.with_hints(early, hints))


@pytest.mark.parametrize(("place", "source", "old", "new"), DISPLACED)
def test_a_new_placement_is_stale(place, source, old, new):
    changed = source.replace(old, new)
    for anchor in (bound_in(source, place), *earlier_anchors(source, place)):
        assert verdict(anchor, source, changed) == "stale"
    assert check_in(source, bound_in(changed, place)).verdict == "stale"


@pytest.mark.parametrize(("place", "source", "old", "new"), DISPLACED)
def test_an_earlier_anchor_on_untouched_code_stays_fresh(place, source, old, new):
    changed = source.replace(old, new)
    for anchor in earlier_anchors(changed, place):
        assert verdict(anchor, changed, f"\n\n{changed}") == "fresh"
        if not fingerprints.context_of(bound_in(changed, place).fingerprint):
            assert check_in(f"\n\n{changed}", anchor).verdict == "fresh"


def test_an_earlier_anchor_is_not_compared_with_a_commit_that_lacked_its_text():
    source = "enum E { Z, A, B }\n"
    for anchor in earlier_anchors(source, "a.java::E.B"):
        assert verdict(anchor, "enum E { A, B }\n", source) == "fresh"


def test_changed_text_with_no_old_code_is_unverified():
    assert check_in("X=1 &\n", bound_in("X=1\n", "a.sh::X")).verdict == "unverified"


@pytest.mark.parametrize(
    ("place", "source", "old", "new"),
    [
        ("a.java::E.B", JAVA, "A,", "Z(1), // first"),
        ("a.java::E.B", JAVA, "C", "C, D;\n  int x;"),
        ("a.java::E.B", "enum E { A(1), B(2) }", "A(1), ", ""),
        ("a.java::E.B", "enum E {\n  A {\n    void f() { g(1); }\n  },\n  B\n}", "1);", ""),
        ("a.scala::E.B", "enum E:\n  case A\n  case B\n", "case A", "// one\n  case Z"),
        ("a.py::E.B", PYTHON, "A = 1", "'Doc'\n  _ignore_ = []\n  A = 2"),
        ("a.py::E.B", PYTHON, "Y = auto()", "X = enum.auto( )  # two"),
        ("a.py::E.B", PYTHON.replace("Enum", "StrEnum"), "  Y = auto()\n", ""),
        ("a.py::E.Z", PYTHON, "  A = 1\n", ""),
        ("a.swift::E.b", SWIFT, "a = 1", "c = 2"),
        ("a.swift::E.b", "enum E {\n  case a\n  case b\n}\n", "  case a\n", ""),
        ("a.sh::X", "X=1\na\n", "a", "a &"),
        ("a.c::N", MACRO, "int", "#undef NN\n/*\n#undef N\n*/\nint"),
        ("a.c::N", MACRO, "#define", "#undef N\n#define"),
    ],
)
def test_edits_that_leave_the_placement_do_not_count(place, source, old, new):
    assert check_in(source.replace(old, new), bound_in(source, place)).verdict == "fresh"


def test_doctor_reports_a_reordered_enum_until_it_is_reanchored(repo):
    repo.write("E.java", JAVA)
    memory = repo.remember("B is stored as 1", "E.java::E.B")
    repo.write("E.java", JAVA.replace("A,\n  B", "B,\n  A"))
    assert [each["staleness"] for each in answer(repo, "doctor", "--all")] == ["stale"]
    answer(repo, "reanchor", memory.id)
    assert [each["staleness"] for each in answer(repo, "doctor", "--all")] == ["fresh"]
