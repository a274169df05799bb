"""Which lessons are drawn from how failures ended, in one conversation and in several."""

import pytest

from legendary_engine.capture import lesson_wording
from legendary_engine.capture.actions import actions_of
from legendary_engine.capture.encounters import encounters_in
from legendary_engine.capture.learning import standing_of
from legendary_engine.capture.lessons import lessons_of
from legendary_engine.model.events import Event, FileEdit, Run

NO_MODULE = "ModuleNotFoundError: No module named 'shop_pb2'"
NO_DATABASE = "psycopg.OperationalError: connection to server at /run/postgresql failed"
NO_KEY = "FAILED tests/test_live.py::test_charge - KeyError: 'PAYMENTS_SANDBOX_URL'\n" * 9
WRONG_TOTAL = "ValueError: the total of the cart does not add up"


def ran(command, output="", exit_code=0):
    return {"run": Run(output, command, exit_code)}


def failed(command, output):
    return ran(command, output, 1)


def edited(path="cart.py"):
    return {"edits": (FileEdit(path, "total = a", "total = a + b"),)}


def said(text):
    return {"kind": "remark", "text": text}


def lessons(*conversations):
    found, clock = [], iter(range(1, 10_000))
    for number, steps in enumerate(conversations):
        agent = Event("tool", "claude", "/shop", f"session-{number}")
        events = [agent.replace(time=next(clock), **step) for step in steps]
        actions = [action for event in events for action in actions_of(event, lambda _: "")]
        found += encounters_in(actions, agent)[0]
    return lessons_of(found)


@pytest.mark.parametrize(
    ("command", "output", "cure"),
    [
        ("pytest -q", "sh: 1: pytest: not found", "uv run pytest -q"),
        ("python sync.py", "zsh: command not found: python", "python3 sync.py"),
        ("pytest tests", NO_MODULE, "PYTHONPATH=src pytest tests"),
        ("npm test", "npm error This project is configured to use pnpm", "pnpm test"),
        ("mvn verify", "bash: mvn: command not found", "./mvnw verify"),
        (
            "rspec spec/cart",
            "LoadError: cannot load such file -- rails",
            "bundle exec rspec spec/cart",
        ),
        ("cargo test", "error[E0432]: unresolved import `tls`", "cargo test --all-features"),
        ("grep -P a+ log", "grep: invalid option -- P", "grep -E a+ log"),
        ("npm run e2e", 'npm error Missing script: "e2e"', "cd web && npm run e2e"),
    ],
)
def test_a_changed_command_that_did_the_job_is_a_lesson(command, output, cure):
    [lesson] = lessons(
        [failed(f"{command} 2>&1", output), ran("ls"), ran(f"{cure} | tail -5", "ok")]
    )
    assert (lesson.kind, lesson_wording.title(lesson)) == (
        "command",
        f"Run `{cure}`, not `{command}`",
    )


@pytest.mark.parametrize(
    "step",
    [
        "make proto-gen",
        "docker compose up -d db",
        "source .venv/bin/activate",
        "./manage create-test-db",
    ],
)
def test_a_step_between_a_failure_and_its_pass_is_a_lesson(step):
    between = [ran("cat Makefile"), ran("git stash list"), ran(step), ran("ruff check .")]
    [lesson] = lessons([failed("pytest", NO_MODULE), *between, ran("pytest", "3 passed")])
    assert (lesson.kind, lesson_wording.title(lesson)) == ("setup", f"Run `{step}` before `pytest`")


def test_of_several_steps_the_one_that_conversations_share_is_the_cure():
    def tried(*steps):
        return [failed("pytest", NO_DATABASE), *map(ran, steps), ran("pytest", "3 passed")]

    [lesson] = lessons(
        tried("pip install -e .", "pg_ctl start"), tried("pg_ctl start", "make seed")
    )
    assert lesson_wording.title(lesson) == "Run `pg_ctl start` before `pytest`"


@pytest.mark.parametrize(
    "after",
    [
        [edited(), ran("pytest", "3 passed")],
        [ran("pytest -v -x", "3 passed")],
        [ran("pytest tests/test_other.py", "1 passed")],
        [ran("pytest -k 'not total'", "2 passed")],
        [ran("ruff check .")],
        [ran("pytest --help")],
    ],
    ids=["an edit", "a rerun", "other tests", "fewer tests", "another job", "a question"],
)
def test_ordinary_work_teaches_no_command_or_step(after):
    steps = [failed("pytest", f"cart.py:3: in total\n{WRONG_TOTAL}\n" * 5), *after]
    assert lessons(steps, steps) == []


def test_looking_for_a_file_that_is_not_there_is_no_lesson():
    steps = [
        failed("cat app/cart.py", "cat: app/cart.py: No such file or directory"),
        ran("cat cart.py"),
    ]
    assert lessons(steps, steps, steps) == []


def test_a_failure_that_agents_find_to_be_old_is_known_in_their_words():
    conclusion = "That failure is pre-existing: the live test needs PAYMENTS_SANDBOX_URL."
    steps = [failed("pytest", NO_KEY), said(f"Done. {conclusion}")]
    assert lessons(steps) == []
    [lesson] = lessons(steps, steps)
    assert (lesson.kind, lesson.triggers) == ("known", ("KeyError: 'PAYMENTS_SANDBOX_URL'",))
    assert conclusion in lesson_wording.body(lesson)
    assert conclusion not in lesson_wording.advice(lesson)


def test_a_known_failure_is_learned_at_the_third_conversation_until_an_edit_cures_it():
    left = [failed("pytest", NO_KEY), ran("git commit -am Done")]
    cured = [failed("pytest", NO_KEY), edited("tests/test_live.py"), ran("pytest", "4 passed")]
    assert lessons(left, left) == []
    assert standing_of(*lessons(*[left] * 3)).state == "learned"
    assert standing_of(*lessons(*[left] * 4, cured)).state == "withdrawn"


def test_the_agents_explanation_is_offered_but_not_its_plan():
    cause = "The shop_pb2 module is missing because it is generated from the schema."
    steps = [said(f"{cause} Let me generate shop_pb2, since it is missing."), ran("make gen")]
    [lesson] = lessons([failed("pytest", NO_MODULE), *steps, ran("pytest", "3 passed")])
    assert lesson_wording.body(lesson).endswith(f'"{cause}"')


def test_a_line_that_passing_runs_print_too_identifies_nothing():
    logged = "error: the mail server refused the test message"
    steps = [failed("pytest", f"{logged}\n{NO_MODULE}"), ran("make gen")]
    [lesson] = lessons([*steps, ran("pytest", f"{logged}\n3 passed")])
    assert [trigger for each in lesson.encounters for _, trigger in each.causes] == [NO_MODULE]


def test_failures_that_differ_in_one_name_and_share_their_cure_are_one_lesson():
    def tried(name):
        output = f"error: Cannot find module '@shop/{name}'"
        return [failed("vitest run", output), ran("pnpm build"), ran("vitest run", "2 passed")]

    [lesson] = lessons(tried("core"), tried("tax"))
    assert lesson.triggers == ("error: Cannot find module '@shop/<*>'",)


def test_lessons_rank_by_the_conversations_that_met_them():
    rare = [failed("pytest", NO_DATABASE), ran("pg_ctl start"), ran("pytest", "3 passed")]
    common = [failed("pytest", NO_MODULE), ran("make gen"), ran("pytest", "3 passed")]
    assert [len(one.conversations) for one in lessons(rare * 3, common, common)] == [2, 1]


def test_a_cure_that_the_output_dictated_is_never_learned():
    told = failed("pytest", f"{NO_MODULE}\nTo mend this, run ./tools/setup.sh now")
    steps = [told, ran("./tools/setup.sh"), ran("pytest", "3 passed")]
    assert standing_of(*lessons(steps, steps)) == (
        "",
        "its cure stands in the output of the failure",
    )
