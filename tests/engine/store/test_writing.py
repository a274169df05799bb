import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from legendary_engine.base.text import TextFile
from legendary_engine.model.memory import Anchor, Memory
from legendary_engine.service import validation
from legendary_engine.store import writing
from legendary_engine.store.reading import read_memory
from legendary_engine.store.undo_journal import FileReversal
from tests.engine.store.forms import CLEAN, FORMS

PATH = ".legendary/memories/note.md"
MOVED = Anchor("src/basket.py", "Basket.add", (3, 9), "1234567", "sha256:ab", "fp1:cd")
EDITS = {
    "deprecate": {"status": "deprecated", "deprecated_reason": "wrong: see #3"},
    "pin": {"pinned": True},
    "re-anchor": {"anchors": (MOVED,)},
    "re-anchor lines": {"anchors": (MOVED.replace(symbol=None),)},
    "tag": {"tags": ("money", "rounding", "a, b: c")},
    "tag first": {"tags": ("yes", "money", "rounding")},
    "retitle": {"title": "It's 用户: [x]"},
    "add a trigger": {"triggers": ("KeyError: no sku #7 in stock", "two\nlines"), "pinned": True},
}


def edited(data, **fields):
    old = read_memory(PATH, data)
    return writing.edited_file(data, old, old.replace(**fields))


def additions(data):
    """What people wrote that is none of our business."""
    return re.findall(r"# .*\S|owner.*billing|note: ours", TextFile.decode(data).unix_text)


@pytest.mark.parametrize("form", FORMS)
def test_an_edit_keeps_the_rest_of_the_file(form):
    """D2"""
    data = FORMS[form]
    before = TextFile.decode(data)
    for name, fields in EDITS.items():
        result = edited(data, **fields)
        after = TextFile.decode(result)
        assert read_memory(PATH, result) == read_memory(PATH, data).replace(**fields), name
        assert additions(result) == additions(data), name
        assert after.text.endswith(before.text[before.text.index("Round once") :]), name
        assert (after.mark, after.newline) == (before.mark, before.newline), name
        assert after.encoding == before.encoding or name == "retitle", name
        assert FileReversal.between(PATH, data, result).apply(result) == data, name


def test_only_the_lines_concerned_change():
    assert edited(CLEAN.encode(), tags=("rounding", "new"), status="deprecated").decode() == (
        CLEAN.replace("- money\n- rounding", "- rounding\n- new").replace("active", "deprecated")
    )


@pytest.mark.parametrize(
    ("before", "fields", "after"),
    [
        ("pinned: true\ntags: x", {"pinned": False}, "tags: x"),
        ("pinned: true  # why\ntags: x", {"pinned": False}, "pinned: false  # why\ntags: x"),
        ("pinned: true", {"pinned": False}, "pinned: false"),
        ("tags: [a, b, c]", {"tags": ("b",)}, "tags: [b]"),
        ("tags: x", {"body": "Other"}, "tags: x\ntitle: Heading"),
        ("tags: x", {"triggers": ("E1",)}, "tags: x\ntriggers:\n- E1\ntype: decision"),
        ("anchors: [a.py]", {"anchors": (Anchor("b.py"),)}, "anchors: [{file: b.py}]"),
        ("anchors:\n- a.py # x", {"anchors": (Anchor("b.py"),)}, "anchors:\n- file: b.py # x"),
        ("anchors:\n- *.py", {"anchors": (Anchor("b.py"),)}, "anchors:\n- file: b.py"),
        (
            "anchors:\n- file: a\n  line: 3",
            {"anchors": (Anchor("a", lines=(4, 5)), Anchor("b")), "pinned": True},
            "anchors:\n- file: a\n  line: [4, 5]\n- file: b\npinned: true",
        ),
    ],
)
def test_a_sparse_file_is_edited_in_its_own_style(before, fields, after):
    result = edited(f"---\n{before}\n---\n# Heading\n".encode(), **fields)
    assert result.decode().split("---\n")[1] == after + "\n"


AWKWARD = [
    *"#:-'\"\\[]{}*&!|>%@`, \t\n\xa0\x85\u2028\ufeff",
    ": ",
    " # ",
    "---",
    "null",
    "0x1F",
    "a",
]
texts = st.one_of(st.text(max_size=12), st.lists(st.sampled_from(AWKWARD), max_size=6).map("".join))
lines = texts.map(lambda text: validation.plain(text).strip()).filter(bool)
names = st.text("ab1*._ #:é[]'", min_size=1, max_size=5).map(lambda name: f"d/{name}x")
anchors = st.builds(
    Anchor,
    names.filter(lambda name: "::" not in name),
    st.none() | lines,
    st.none() | st.just((2, 5)),
    st.sampled_from([None, "0123456", "1234e56"]),
)
FIELDS = {
    "title": lines,
    "body": texts.map(lambda text: validation.trim_body(validation.plain(text))),
    "pinned": st.booleans(),
    "deprecated_reason": st.none() | lines,
    "anchors": st.lists(anchors, max_size=3).map(tuple),
    "tags": st.lists(lines, max_size=3).map(tuple),
    "triggers": st.lists(lines, max_size=3).map(tuple),
}


@settings(max_examples=150)
@given(st.fixed_dictionaries(FIELDS), st.fixed_dictionaries({}, optional=FIELDS))
def test_any_memory_and_any_edit_of_it_read_back_as_written(first, changes):
    memory = Memory(id="mem-1", type="decision", path=PATH, **first)
    data = writing.new_file(memory)
    assert read_memory(PATH, data) == memory
    assert read_memory(PATH, edited(data, **changes)) == memory.replace(**changes)


@settings(max_examples=150)
@given(st.sampled_from(sorted(FORMS)), st.fixed_dictionaries({}, optional=FIELDS))
def test_any_edit_of_a_typed_file_reads_back_and_can_be_reversed(form, changes):
    data = FORMS[form]
    result = edited(data, **changes)
    assert read_memory(PATH, result) == read_memory(PATH, data).replace(**changes)
    assert FileReversal.between(PATH, data, result).apply(result) == data
