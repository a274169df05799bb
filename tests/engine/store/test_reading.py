import pytest

from legendary_engine.model.memory import Anchor, BrokenFile, Memory
from legendary_engine.store.reading import read_memory
from tests.engine.store.forms import BODY, FORMS

PATH = ".legendary/memories/note.md"


def read(front_matter, body="Text."):
    return read_memory(PATH, f"---\n{front_matter}\n---\n{body}".encode())


@pytest.mark.parametrize("form", FORMS)
def test_each_way_of_saving_a_file_gives_the_same_memory(form):
    """C1"""
    assert read_memory(PATH, FORMS[form]) == Memory(
        id="mem-0000beef",
        type="episode",
        title="Café totals: see issue #12 first",
        body=BODY.rstrip(),
        created="2026-03-24T00:00:00Z",
        source="human",
        anchors=(Anchor("src/cart.py", "Cart.add", commit="0123456"),),
        tags=("money", "rounding"),
        triggers=("KeyError: no sku #7 in stock",),
        path=PATH,
    )


@pytest.mark.parametrize(
    ("front_matter", "field", "value"),
    [
        ("anchors: a.py::Cart.add", "anchors", (Anchor("a.py", "Cart.add"),)),
        ("anchors:\n- a.py:3-9", "anchors", (Anchor("a.py", lines=(3, 9)),)),
        ("anchors:\n- file: a.py\n  lines: L3-L9", "anchors", (Anchor("a.py", lines=(3, 9)),)),
        ("anchors:\n- *.py\n- file: **/a.py", "anchors", (Anchor("*.py"), Anchor("**/a.py"))),
        ('anchors: ["src\\new\\tests.py"]', "anchors", (Anchor("src/new/tests.py"),)),
        ('anchors:\n- {file: a, symbol: "A\\\\B"}', "anchors", (Anchor("a", "A\\B"),)),
        (
            "commit: &c 1234e56\nanchors: {file: a, commit: *c}",
            "anchors",
            (Anchor("a", commit="1234e56"),),
        ),
        ("anchors: a.py::f, b.py", "anchors", (Anchor("a.py", "f"), Anchor("b.py"))),
        ("anchors:\n- `a.py::f`  # ours", "anchors", (Anchor("a.py", "f"),)),
        ("triggers: [Errno 98] Address in use", "triggers", ("[Errno 98] Address in use",)),
        ("created: Tue, 24 Mar 2026 09:14:00 PST", "created", "2026-03-24T17:14:00Z"),
        ("created: 24 Mar 2026 09:14 +0800 (CST)", "created", "2026-03-24T01:14:00Z"),
        ("tags: #money #c#", "tags", ("#money", "#c#")),
        ("tags:\n- #money\n- b # comment", "tags", ("#money", "b")),
        ("tags: [2026, no, 1.10]", "tags", ("2026", "no", "1.10")),
        ("triggers: [KeyError: sku]", "triggers", ("KeyError: sku",)),
        ("triggers:\n- [ERROR] it's `gone`", "triggers", ("[ERROR] it's `gone`",)),
        ("triggers:\n- 'Erreur\xa0:\xa0plein'", "triggers", ("Erreur\xa0:\xa0plein",)),
        ("supersededBy: MEM-1", "superseded_by", "mem-1"),
        ("Deprecated-Reason: wrong: see #3", "deprecated_reason", "wrong: see #3"),
        ("pinned: Yes", "pinned", True),
        ("type: Convention", "type", "decision"),
        ("id: --repo $(x)", "id", "repo-x-"),
        ("owner: billing\ndate: today\nsources: x\nsource: human", "id", "note"),
    ],
)
def test_what_is_unambiguous_is_read_without_a_warning(front_matter, field, value):
    memory = read(f"title: T\n{front_matter}")
    assert (getattr(memory, field), memory.warnings) == (value, ())


def test_a_file_may_end_at_its_fence_or_take_its_title_from_the_body():
    """C1"""
    assert read_memory(PATH, b"---\ntitle: T\n---").title == "T"
    assert read("type: decision", "# Round once\nBecause.").title == "Round once"


def test_a_hash_in_a_title_is_kept_and_a_doubtful_one_is_pointed_out():
    """D4"""
    sure, doubtful = read("title: See issue #12 first"), read("id: a\ntitle: Use # for comments")
    assert (sure.title, sure.warnings) == ("See issue #12 first", ())
    assert (doubtful.title, doubtful.warnings[0].line) == ("Use # for comments", 3)


@pytest.mark.parametrize(
    ("front_matter", "line", "cause"),
    [
        ("created: 03/04/2026", 3, "more than one way"),
        ("created: March 4", 3, "more than one way"),
        ("created: last week", 3, "is not a date"),
        ("created: 24 March 2026 09:14 IST", 3, "unclear zone IST"),
        ("deprecated: true", 3, "did you mean `status: deprecated`"),
        ("files: [a.py]", 3, "did you mean `anchors`"),
        ("trigers: [x]", 3, "did you mean `triggers`"),
        ("\x1b[31mpinned: true", 3, "control code"),
        ("anchors:\n- file: a.py\n  symbl: f", 5, "did you mean `symbol`"),
        ("anchors:\n- file: a.py\nsymbol: f", 5, "indentation"),
        ("anchors:\n- file: a.py\n  tags: x", 5, "indentation"),
    ],
)
def test_a_value_that_is_not_used_gets_a_warning(front_matter, line, cause):
    [warning] = read(f"title: T\n{front_matter}").warnings
    assert warning.line == line
    assert cause in warning.problem


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "empty"),
        ("Just notes", 1, "no front matter"),
        ("---\ntitle: T\n", 1, "never ends"),
        ("---\n- a\n---\n", 2, "key: value"),
        ("---\ntype: decision\n---\n", 2, "no title"),
        ("\n---\ntitle: T\ntype: lesson\n---\n", 4, "`lesson` is not one of"),
        ("---\ntitle: T\nstatus: old\n---\n", 3, "`old` is not one of"),
        ("---\ntitle: T\nTitle: U\n---\n", 3, "given twice"),
        ("---\ntitle: 'T\ntags: a\n---\n", 2, "invalid YAML"),
        ("---\ntitle: T\nanchors:\n- symbol: f\n---\n", 4, "needs a `file`"),
        ("---\ntitle: T\nanchors:\n- file: a\n  lines: [9, 3]\n---\n", 5, "not a range"),
        ("---\nx: &x {status: deprecated}\n<<: *x\ntitle: T\n---\n", 2, "merge key"),
        ("---\ntitle: T\n---\n<<<< a\nx\n====\ny\n>>>> b\n", 4, "merge conflict"),
        ("---\ntitle: T\n---\n<<<<<<< Conflict 1 of 1\n%%%%%%% Changes\n", 4, "merge conflict"),
        ("---\ntitle: T\n---\nhalf mended\n>>>>>>> theirs\n", 5, "merge conflict"),
    ],
)
def test_an_ambiguous_file_is_withheld_with_its_line_and_cause(text, line, cause):
    broken = read_memory(PATH, text.encode())
    assert isinstance(broken, BrokenFile)
    assert broken.line == line
    assert cause in broken.problem


def test_markdown_that_resembles_a_conflict_or_a_fence_is_only_markdown():
    body = "Heading\n=======\n\n---\n\n>>> total([])\n\n    <<<<<<< HEAD"
    assert read("title: T", body).body == body
