"""An anchor watches the constants of its file that its memory states."""

import pytest

from legendary_engine.anchors.bearing.constants import changed
from legendary_engine.anchors.bearing.weighing import constants_in
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.base.errors import Conflict
from legendary_engine.model.memory import Memory
from legendary_engine.model.results import Confirmation
from tests.engine.anchors.judged import bound_in
from tests.team.team_support import answer, command

LIMITS = """\
LIMIT = 30
COLUMNS = 3
PAUSE_MS = 5 * 60 * 1000
MODE = "strict"
API_TOKEN_TTL = 7


def timeout():
    return 15


def clean(text):
    log(text, 99)
    return text.strip()


def fetch(page):
    return get(clean(page), LIMIT, MODE, timeout())
"""


def watched(place, source, title):
    anchor = bound_in(source, place)
    outline = Outline(anchor.file, source.encode())
    return constants_in(Memory("mem-1", "decision", title), outline, anchor)


@pytest.mark.parametrize(
    ("title", "names"),
    [
        ("At most 30 rows come back", "LIMIT"),
        ("Never raise the limit", "LIMIT"),
        ("最多返回30行", "LIMIT"),
        ("Wait 5 minutes between pages", "PAUSE_MS"),
        ("`COLUMNS` is for the printer", "COLUMNS"),
        ("It runs in strict mode", "MODE"),
        ("We give up after 15 s", "timeout"),
        ("A callee that does more than return 99 is no constant", ""),
        ("It is tried 3 times, and `clean` goes first", ""),
    ],
)
def test_a_name_or_a_value_must_be_stated(title, names):
    assert (watched("a.py::fetch", LIMITS, title) or "").partition("/")[0] == names


def test_a_namesake_in_another_class_is_not_stated_by_naming_the_anchored_method():
    source = "class A:\n    clear = hook('clear')\nclass B:\n    def clear(self): self.a.clear()\n"
    assert watched("a.py::B.clear", source, "About B.clear") is None


def test_a_string_is_not_stated_by_naming_the_anchored_method():
    source = "def guess(): return detect()['encoding']\nclass B:\n    def encoding(self): guess()\n"
    assert watched("a.py::B.encoding", source, "About B.encoding") is None


@pytest.mark.parametrize(
    ("place", "source"),
    [
        ("a.ts::f", "export const LIMIT: number = 30;\nfunction f() {}"),
        ("a.go::f", "package a\nconst (\n  limit = 30 * time.Second\n)\nfunc f() {}"),
        ("a.rs::f", "const LIMIT: u64 = 30;\nfn f() {}"),
        ("A.java::A.f", "class A {\nstatic final long LIMIT = 30L;\nvoid f() {}\n}"),
        ("a.kt::f", "private const val LIMIT = 30\nfun f() {}"),
        ("a.c::f", "#define LIMIT 30\nvoid f(void) {}"),
        ("a.cpp::f", "constexpr int kLimit = 30;\nvoid f() {}"),
        ("a.cs::A.F", "class A {\nconst int Limit = 30;\nvoid F() {}\n}"),
        ("a.rb::f", "LIMIT = 30\ndef f\nend"),
        ("a.php::A.f", "<?php\nclass A {\nconst LIMIT = 30;\nfunction f() {}\n}"),
        ("a.swift::f", "let limit = 30\nfunc f() {}"),
        ("a.scala::A.f", "object A {\nval Limit = 30\ndef f() = {}\n}"),
        ("a.sh::f", "readonly LIMIT=30\nf() { :; }"),
    ],
)
def test_every_language_has_constants(place, source):
    record, file = watched(place, source, "It stops at 30"), place.partition(":")[0]
    assert changed(Outline(file, source.replace("30", "50").encode()), record)
    assert not changed(Outline(file, source.replace("\n", "\n\n").encode()), record)


@pytest.fixture
def limits(shop):
    shop.write("a.py", LIMITS)
    shop.commit()
    return shop


def test_a_changed_constant_is_direct_until_it_is_confirmed(limits, workspace, tmp_path):
    memory = limits.remember("The limit is 30", "a.py::fetch", body="See `API_TOKEN_TTL`.")
    limits.edit("a.py", "COLUMNS = 3", "COLUMNS = 4")
    limits.edit("a.py", "text.strip()", "text.lower()")
    shown = answer(limits, "show", memory.id)
    assert (shown["staleness"], "warnings" in shown) == ("fresh", False)
    assert shown["anchors"][0]["related"] == [
        {"symbol": "clean", "kind": "callee", "watched": False}
    ]

    limits.edit("a.py", "LIMIT = 30", "LIMIT = 50")
    workspace.edit(memory.id, title="The limit is 50")
    limits.commit()
    [found] = answer(limits.clone(tmp_path / "shallow", "--depth=1"), "doctor")
    assert (found["bearing"], found["bearing_reason"][:6]) == ("direct", "LIMIT,")
    assert "-LIMIT = 30\n+LIMIT = 50" in command(limits, "show", memory.id).out

    review = workspace.review(memory.id)
    limits.edit("a.py", "LIMIT = 50", "LIMIT = 60")
    seen = Confirmation(review.checked.memory, {0: review.changes[0].after.anchor})
    with pytest.raises(Conflict, match="constant"):
        workspace.reanchoring.confirm([seen])
    assert answer(limits, "reanchor", memory.id)["staleness"] == "fresh"


def test_a_rename_does_not_confirm_a_changed_constant(limits):
    memory = limits.remember("The limit is 30", "a.py::fetch")
    limits.edit("a.py", "def fetch", "def load")
    limits.edit("a.py", "LIMIT = 30", "LIMIT = 50")
    assert answer(limits, "reanchor", "--auto")["moved"]
    assert limits.verdicts() == {memory.id: "stale"}


def test_a_memory_of_the_first_release_takes_its_constants_from_history(limits):
    anchor = bound_in(LIMITS, "a.py::fetch")
    fields = f"file: a.py, symbol: fetch, lines: {list(anchor.lines)}"
    fields += f", commit: '{limits.commit()}', content_hash: '{anchor.content_hash}'"
    fields += f", fingerprint: '{anchor.fingerprint.replace('fp2', 'fp1')}'"
    limits.write_memory("old", f"title: The limit is 30\nanchors: [{{{fields}}}]")
    limits.write_memory("new", f"title: The limit is 50\nanchors: [{{{fields}}}]")
    limits.edit("a.py", "LIMIT = 30", "LIMIT = 50")
    assert limits.verdicts() == {"old": "stale", "new": "fresh"}
    assert answer(limits, "reanchor", "old")["staleness"] == "fresh"
