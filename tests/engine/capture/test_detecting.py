"""Which passes settle which failures, and which struggles are noise."""

import pytest

from legendary_engine.capture import lessons
from legendary_engine.capture.detector import MAX_NOTES, MAX_SECONDS, Detector
from legendary_engine.capture.notes import Note, notes_of
from legendary_engine.events import Event, FileEdit, Run

LOCKED = "FAILED tests/test_db.py::test_save - sqlite3.OperationalError: database is locked"
NAIVE = "FAILED tests/test_feed.py::test_due - TypeError: can't compare offset-naive datetimes"
UNCLOSED = "SyntaxError: '(' was never closed"


def fail(output=LOCKED, command="pytest"):
    return Note("fail", 1.0, "/shop", command, output)


def edit(old, new, path="db.py"):
    return Note("edit", 1.0, path, old=old, new=new)


def passed(command="pytest"):
    return Note("pass", 1.0, "/shop", command)


def last_struggle(*notes):
    detector = Detector()
    return [detector.feed(note) for note in notes][-1]


def lesson(*notes):
    return lessons.lesson_of(last_struggle(*notes, passed()))


@pytest.mark.parametrize(
    ("failed", "then"),
    [
        ("pytest", "python3.12 -m pytest -q 2>&1 | tail -5"),
        ("pytest tests/test_db.py::test_save -x", "uv run --with x pytest tests"),
        ("pytest tests -k save", "pytest tests"),
        ("pytest", "pytest tests/test_db.py"),
        ("pytest", "pytest -k test_save"),
        ("CI=1 timeout 60 .venv/bin/pytest --tb short", "ruff check . && pytest; rm -f out"),
        ("cd api && npm test", "npm run test"),
        ("npx jest", "yarn jest --silent"),
        ("go test ./store/", "go test -count=1 ./..."),
        ("python -B check.py", "./check.py"),
        ("make -j4 test", "make test V=1"),
    ],
)
def test_an_obvious_variant_settles_a_failure(failed, then):
    assert last_struggle(fail(command=failed), passed(then))


@pytest.mark.parametrize(
    ("failed", "then"),
    [
        ("pytest", "pytest tests/test_cart.py"),
        ("pytest", "pytest -k 'not save'"),
        ("pytest", "pytest --collect-only"),
        ("pytest tests/test_db.py", "pytest tests/test_db_pool.py"),
        ("cd api && pytest", "cd web && pytest"),
        ("make build && make test", "make build"),
        ("npm test", "npm run lint"),
        ("go test ./...", "go vet ./..."),
        ("python a.py", "python b.py"),
        ("python -c 'import a'", "python -c 'import b'"),
    ],
)
def test_another_command_does_not(failed, then):
    output = f"tests/test_cart.py ....\n{LOCKED}"
    assert last_struggle(fail(output, failed), passed(then)) is None


FIRST, SECOND = edit("begin()", "begin(wait=30)"), edit("begin(wait=30)", "begin_writing()")
NEW_TEST = edit("", "def test_save():\n    save()", "tests/test_db.py")


@pytest.mark.parametrize(
    ("reason", "notes"),
    [
        (lessons.TYPO, [fail(), fail(), fail(), edit("db.exectue(q)", "db.execute(q)")]),
        (lessons.FIRST_TRY, [fail(), fail(), FIRST]),
        (
            lessons.FIRST_TRY,
            [fail(), edit("a(b)", "c(a(b)"), fail(UNCLOSED), edit("(b)", "(b), 1)")],
        ),
        (lessons.NO_EDIT, [fail(), FIRST, fail()]),
        (lessons.NO_EDIT, [fail(), FIRST, fail(), edit("a", "b", "README.md")]),
        (lessons.NO_EDIT, [fail(), FIRST, fail(), edit("save()", "print(db)\nsave()")]),
        (lessons.UNDONE, [fail(), FIRST, fail(), edit(FIRST.new, FIRST.old)]),
        (lessons.TEST_FIRST, [NEW_TEST, fail(), FIRST, fail(), SECOND]),
        (lessons.ONE_BY_ONE, [fail(), FIRST, fail(NAIVE), edit("now", "utc(now)", "feed.py")]),
        (lessons.NO_TRIGGER, [fail(""), FIRST, fail(""), SECOND]),
        ("", [fail(), FIRST, fail(), SECOND]),
        ("", [fail(), FIRST, fail(NAIVE), SECOND]),
        ("", [fail(), edit("save()", "print(db)\nsave()"), fail(), FIRST]),
        ("", [NEW_TEST, passed(), fail(), FIRST, fail(), SECOND]),
        ("", [NEW_TEST.replace(new="def test_load(): ..."), fail(), FIRST, fail(), SECOND]),
    ],
)
def test_noise_is_held_back_with_its_reason(reason, notes):
    assert lesson(*notes).noise == reason


def test_the_fix_is_told_as_a_change_to_the_code_that_first_failed():
    found = lesson(fail(), FIRST, fail(NAIVE), SECOND)
    assert found.fix == (FileEdit("db.py", "begin()", "begin_writing()"),)
    assert found.triggers == ("sqlite3.OperationalError: database is locked",)
    assert [end.result for end in found.dead_ends] == [NAIVE.partition(" - ")[2]]


def test_an_attempt_that_was_taken_back_is_no_part_of_the_fix():
    found = lesson(fail(), FIRST, fail(), edit(FIRST.new, FIRST.old), edit("a", "b", "pool.py"))
    assert [each.path for each in found.fix] == ["pool.py"]


def test_a_file_written_twice_is_compared_with_itself():
    found = lesson(fail(), edit("", "a()\nb()"), fail(), edit("", "a()\nc()"))
    assert found.fix == (FileEdit("db.py", "a()\nb()", "a()\nc()"),)


def test_notes_are_bounded_in_number_and_age():
    detector = Detector()
    for _ in range(3 * MAX_NOTES):
        detector.feed(fail())
    assert len(detector.notes) <= MAX_NOTES + 1
    assert detector.feed(passed().replace(time=2.0 + MAX_SECONDS)) is None


def test_a_long_output_keeps_its_ends_and_the_error_between_them():
    filler = "compiling one more module\n" * 2_000
    run = Run(f"first\n{filler}a.c:3: error: no member named 'fd'\n{filler}last", "make", 2)
    [note] = notes_of(Event("tool", "", "/shop", run=run), lambda _: "")
    assert len(note.output) < 7_000
    assert all(part in note.output for part in ("first", "no member named 'fd'", "last"))


@pytest.mark.parametrize(
    "run",
    [Run("", "pytest", None), Run("", "pytest &", 0), Run("^C", "pytest", 130), Run("", "rg a", 1)],
)
def test_a_command_with_no_outcome_leaves_no_note(run):
    assert notes_of(Event("tool", "", "/shop", run=run), lambda _: "") == []
