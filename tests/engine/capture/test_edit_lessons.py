"""Which passes settle which failures, and which sequences are noise."""

import pytest

from legendary_engine.capture import edit_lessons as lessons
from legendary_engine.capture.actions import Action, actions_of
from legendary_engine.capture.fix_detector import MAX_ACTIONS, MAX_SECONDS, FixDetector
from legendary_engine.commands.file_access import files_touched
from legendary_engine.model.events import Event, FileEdit, Run

LOCKED = "FAILED tests/test_db.py::test_save - sqlite3.OperationalError: database is locked"
NAIVE = "FAILED tests/test_feed.py::test_due - TypeError: can't compare offset-naive datetimes"
NO_NAME = "NameError: name '%s' is not defined"
UNCLOSED = "SyntaxError: '(' was never closed"


def fail(output=LOCKED, command="pytest"):
    return Action("fail", 1.0, "/shop", command, output)


def edit(old, new, path="db.py"):
    return Action("edit", 1.0, path, old=old, new=new)


def passed(command="pytest"):
    return Action("pass", 1.0, "/shop", command)


def last_sequence(*actions):
    detector = FixDetector()
    return [detector.feed(action) for action in actions][-1]


def lesson(*actions):
    return lessons.lesson_of(last_sequence(*actions, passed()))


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
        ("pytest", "pytest -n auto -p no:randomly --cov shop"),
        ("pytest", "pytest --ignore tests/slow"),
        ("pytest && mypy", "pytest"),
        ("cd tests && pytest test_db.py", "pytest tests"),
        ("npm test", "npm t"),
        ("python -m unittest tests.test_db.Saving", "python -m unittest discover"),
        ("./manage.py test shop.tests.test_db", "python manage.py test shop"),
    ],
)
def test_an_obvious_variant_settles_a_failure(failed, then):
    assert last_sequence(fail(command=failed), passed(then))


@pytest.mark.parametrize(
    ("failed", "then"),
    [
        ("pytest", "pytest tests/test_cart.py"),
        ("pytest", "pytest -k 'not save'"),
        ("pytest", "pytest --collect-only"),
        ("pytest", "pytest --deselect tests/test_db.py::test_save"),
        ("pytest", "pytest --ignore=tests/test_db.py"),
        ("pytest", "pytest -m 'not slow' tests"),
        ("pytest && mypy", "mypy"),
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
    assert last_sequence(fail(output, failed), passed(then)) is None


def action_of(run, *edits, text=""):
    return actions_of(Event("tool", "", "/shop", edits=edits, run=run, time=1.0), lambda _: text)


@pytest.mark.parametrize(
    ("wrapper", "echo", "runner"),
    [
        ("npm test", "\n> shop@1.0.0 test\n> jest --ci\n\n", "npx jest"),
        ("yarn test", "yarn run v1.22.22\n$ vitest run\n", "npx vitest run"),
        ("make test", ".venv/bin/pytest -q\n", "pytest"),
    ],
)
def test_a_script_and_the_test_runner_behind_it_settle_each_other(wrapper, echo, runner):
    assert last_sequence(fail(echo + LOCKED, wrapper), passed(runner))
    detector = FixDetector()
    detector.feed(fail(command=runner))
    assert any(cue in wrapper for cue in detector.awaited_words)
    assert detector.feed(*action_of(Run(f"{echo}3 passed", wrapper, 0)))
    assert not last_sequence(fail(f"{echo}a.ts:1: error: no lint", wrapper), passed(runner))


def test_a_run_without_the_edits_settles_nothing():
    assert not last_sequence(fail(), passed("git stash && pytest; git stash pop"))


def test_a_pass_that_is_owed_to_a_variable_settles_nothing():
    assert not last_sequence(fail("KeyError: 'DB_URL'"), passed("DB_URL=sqlite:// pytest"))
    hint = fail("note: run with `RUST_BACKTRACE=1` to see more", "cargo test")
    assert last_sequence(hint, passed("RUST_BACKTRACE=1 cargo test"))


FIRST, SECOND = edit("begin()", "begin(wait=30)"), edit("begin(wait=30)", "begin_writing()")
NEW_TEST = edit("", "def test_save():\n    save()", "tests/test_db.py")


@pytest.mark.parametrize(
    ("reason", "actions"),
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
        (
            lessons.SWITCHED_OFF,
            [fail(), FIRST, fail(), edit("it('saves'", "it.skip('saves'", "db.test.js")],
        ),
        (lessons.SWITCHED_OFF, [fail(), FIRST, fail(), edit(NEW_TEST.new, "", NEW_TEST.place)]),
        (lessons.ONE_BY_ONE, [fail(NO_NAME % "os"), FIRST, fail(NO_NAME % "json"), SECOND]),
        ("", [fail(NO_NAME % "os"), FIRST, fail(NO_NAME % "os"), SECOND]),
        *(
            (reason, [fail(), FIRST, fail(), SECOND, passed(f"git {arguments}")])
            for reason, calls in {
                lessons.NO_EDIT: ("stash -q", "checkout -- db.py", "restore .", "reset --hard"),
                "": ("stash list", "checkout -b db", "restore --staged db.py", "reset db.py"),
            }.items()
            for arguments in calls
        ),
        (lessons.THROWAWAY, [fail(), FIRST, fail(), edit("", "import db", "debug_lock.py")]),
        (lessons.NO_TRIGGER, [fail(""), FIRST, fail(""), SECOND]),
        ("", [fail(), FIRST, fail(), SECOND]),
        ("", [fail(), FIRST, fail(NAIVE), SECOND]),
        ("", [fail(), edit("save()", "print(db)\nsave()"), fail(), FIRST]),
        ("", [NEW_TEST, passed(), fail(), FIRST, fail(), SECOND]),
        ("", [NEW_TEST.replace(new="def test_load(): ..."), fail(), FIRST, fail(), SECOND]),
    ],
)
def test_noise_is_held_back_with_its_reason(reason, actions):
    assert lesson(*actions).noise == reason


def test_the_fix_is_told_as_a_change_to_the_code_that_first_failed():
    found = lesson(fail(), FIRST, fail(NAIVE), SECOND)
    assert found.fix == (FileEdit("db.py", "begin()", "begin_writing()"),)
    assert found.triggers == ("sqlite3.OperationalError: database is locked",)
    assert [end.result for end in found.dead_ends] == [NAIVE.partition(" - ")[2]]


def test_an_attempt_that_was_taken_back_is_no_part_of_the_fix():
    found = lesson(fail(), FIRST, fail(), edit(FIRST.new, FIRST.old), edit("a", "b", "pool.py"))
    assert [each.path for each in found.fix] == ["pool.py"]


def test_a_script_written_to_find_the_cause_is_no_part_of_the_fix():
    probe, real = edit("", "import db", "repro2.py"), edit("a", "b", "shop/debug.py")
    found = lesson(fail(), probe, fail(), FIRST, real)
    assert ([each.path for each in found.fix], found.noise) == (["db.py", "shop/debug.py"], "")


@pytest.mark.parametrize(("path", "reason"), [("probe.py", lessons.THROWAWAY), ("db.py", "")])
def test_a_throwaway_script_may_show_a_failure_but_its_own_faults_are_noise(path, reason):
    failure = fail(command="python probe.py")
    actions = [failure, FIRST.replace(place=path), failure, SECOND.replace(place=path)]
    assert lessons.lesson_of(last_sequence(*actions, passed("python probe.py"))).noise == reason


@pytest.mark.parametrize(
    ("script", "texts"),
    [
        ("s/wait=5/wait=30/", ("db.begin(wait=5)", "db.begin(wait=30)")),
        (r"3s|db\.start|db.begin|g", ("db.start(wait=30)", "db.begin(wait=30)")),
        ("s/wait=[0-9]*/wait=30/", ("", "")),
        ("s/wait/&=30/", ("", "")),
        ("s/a/b/; s/c/d/", ("", "")),
    ],
)
def test_a_plain_substitution_by_sed_is_kept_as_its_lines(script, texts):
    run = Run("", f"sed -i '{script}' db.py", 0)
    action, _ = action_of(run, FileEdit("db.py"), text="db.begin(wait=30)\n")
    assert (action.old, action.new) == texts


def test_an_odd_word_with_no_line_around_it_is_not_kept():
    [action] = action_of(None, FileEdit("db.yaml", "changeme", "k9Lm2Qx7pa"))
    assert (action.place, action.old, action.new) == ("db.yaml", "", "")


@pytest.mark.parametrize(
    ("script", "edited"),
    [
        ("p = Path('db.py')\np.write_text(p.read_text().replace('a.py', 'b'))", ["db.py"]),
        ('f = "db.py"\ns = open(f).read()\nopen(f, "w").write(re.sub("a", "b", s))', ["db.py"]),
        ("print(open('db.py').read().replace('a', 'b'))", []),
    ],
)
def test_a_file_rewritten_by_an_inline_script_is_an_edit(tmp_path, script, edited):
    for name in ("db.py", "a.py"):
        (tmp_path / name).touch()
    edits = files_touched(f"python3 - <<'END'\n{script}\nEND", str(tmp_path))[1]
    assert [each.path for each in edits] == edited


def test_a_file_written_twice_is_compared_with_itself():
    found = lesson(fail(), edit("", "a()\nb()"), fail(), edit("", "a()\nc()"))
    assert found.fix == (FileEdit("db.py", "a()\nb()", "a()\nc()"),)


def test_notes_are_bounded_in_number_and_age():
    detector = FixDetector()
    for _ in range(3 * MAX_ACTIONS):
        detector.feed(fail())
    assert len(detector.actions) <= MAX_ACTIONS + 1
    assert detector.feed(passed().replace(time=2.0 + MAX_SECONDS)) is None


def test_a_long_output_keeps_its_ends_and_the_error_between_them():
    filler = "compiling one more module\n" * 2_000
    run = Run(f"first\n{filler}a.c:3: error: no member named 'fd'\n{filler}last", "make", 2)
    [action] = actions_of(Event("tool", "", "/shop", run=run), lambda _: "")
    assert len(action.output) < 7_000
    assert all(part in action.output for part in ("first", "no member named 'fd'", "last"))


@pytest.mark.parametrize(
    "run",
    [
        *(Run("", "pytest", None), Run("", "pytest &", 0), Run("^C", "pytest", 130)),
        Run("", "rg a", 1),
        Run("collected 9 items\n\ntest_db.py F..\n", "pytest | head -n 3", 0),
    ],
)
def test_a_command_with_no_outcome_leaves_no_action(run):
    assert actions_of(Event("tool", "", "/shop", run=run), lambda _: "") == []


@pytest.mark.parametrize(
    "run",
    [Run("", "tsc | head", 0), Run("3 passed", "pytest | head -1", 0), Run("0", "tsc; echo $?", 0)],
)
def test_a_pass_is_seen_through_head_and_echo(run):
    assert [action.kind for action in action_of(run)] == ["pass"]
