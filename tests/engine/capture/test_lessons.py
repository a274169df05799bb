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


def test_a_lesson_leaves_out_the_ids_of_one_occasion():
    command = "gh run download 41"
    steps = [failed(command, "sh: 1: gh: not found"), ran(f"mise exec -- {command}", "ok")]
    [lesson] = lessons(steps, steps)
    assert "41" not in lesson_wording.title(lesson) + lesson_wording.body(lesson)
    assert "`mise exec -- gh run download …` did the job" in lesson_wording.body(lesson)


def test_a_cure_that_asks_about_other_ids_is_not_promised_and_does_not_lead():
    url = "gh api repos/a/shop/pulls/41/comments"
    lookup = [failed(f"{url}/5550123", "gh: Not Found (HTTP 404)"), ran(f"{url} --paginate", "[]")]
    setup = [failed("pytest", NO_MODULE), ran("make proto-gen"), ran("pytest", "3 passed")]
    first, second = lessons(lookup, lookup, lookup, setup, setup)
    assert (first.kind, second.kind) == ("setup", "command")
    assert "pulls/…/comments --paginate` (3 conversations). It may" in lesson_wording.body(second)


def test_a_known_failure_that_an_edit_has_since_cured_does_not_lead():
    left = [failed("pytest", NO_KEY), said("That failure is pre-existing.")]
    cured = [failed("pytest", NO_KEY), edited("tests/test_live.py"), ran("pytest", "4 passed")]
    setup = [failed("pytest", NO_MODULE), ran("make proto-gen"), ran("pytest", "3 passed")]
    assert [each.kind for each in lessons(cured, left, left, setup, setup)] == ["known", "setup"]
    assert [each.kind for each in lessons(left, left, cured, setup, setup)] == ["setup", "known"]


def test_of_cures_that_worked_equally_often_one_with_a_temporary_file_is_not_the_first():
    refused = failed("golint run --all", "Error: unknown flag: --all")
    [lesson] = lessons(
        [refused, ran("golint run --every", "ok")],
        [refused, ran("golint run --patch=/tmp/a.patch", "ok")],
    )
    assert lesson_wording.title(lesson) == "Run `golint run --every`, not `golint run --all`"


def test_a_path_keeps_a_folder_that_is_named_like_the_repository():
    command = "pytest src/shop/a.py --rootdir=/shop/src"
    [lesson] = lessons(
        [failed(command, "sh: 1: pytest: not found"), ran(f"uv run {command}", "ok")]
    )
    assert lesson.cures[0].example[1] == "uv run pytest src/shop/a.py --rootdir=src"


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


def learned_cures(*steps):
    found = lessons(steps, steps)
    return [one.cures[0].example[1] for one in found if standing_of(one).state == "learned"]


@pytest.mark.parametrize(
    ("command", "output", "cure"),
    [
        ("pytest", NO_MODULE, "source .venv/bin/activate && python -m pytest"),
        ("pytest", NO_MODULE, "cd api && uv run pytest"),
        ("pytest tests/test_cart.py", NO_MODULE, "uv run pytest"),
        ("pytest", NO_DATABASE, "docker compose run --rm web pytest"),
        ("pytest", NO_DATABASE, "make test"),
        ("make test", "make: *** No rule to make target 'test'.  Stop.", "make -C build test"),
        ("make test", "make: *** No rule to make target 'test'.  Stop.", "make check"),
        ("cargo build", "error[E0554]: not on the stable channel", "cargo +nightly build"),
        ("dotnet build", "error MSB1011: Specify which project to use", "dotnet build Shop.sln"),
        ("dotnet build --no-restore", "error NETSDK1004: Assets file not found", "dotnet build"),
    ],
)
def test_a_changed_command_is_learned_whole(command, output, cure):
    assert learned_cures(failed(command, output), ran(cure, "ok")) == [cure]


@pytest.mark.parametrize(
    ("command", "steps", "cure"),
    [
        ("pytest", ["pg_ctl start", "make seed"], "pg_ctl start && make seed"),
        ("pytest", ["cd db && make up", "make seed"], "(cd db && make up) && make seed"),
        ("cmake --build out", ["cmake -S . -B out"], "cmake -S . -B out"),
        ("mvn -q test -pl api", ["mvn -q install -pl core"], "mvn -q install -pl core"),
    ],
)
def test_steps_are_learned_together(command, steps, cure):
    assert learned_cures(failed(command, NO_DATABASE), *map(ran, steps), ran(command)) == [cure]


def test_a_cure_is_the_same_in_another_checkout():
    def tried(root):
        steps = [failed("pytest", NO_MODULE), ran(f"PYTHONPATH={root}/src pytest")]
        return [{**step, "cwd": root} for step in steps]

    assert standing_of(*lessons(tried("/one"), tried("/two"))).state == "learned"


@pytest.mark.parametrize(
    "line",
    [
        "pytest --lf",
        "pytest --co",
        "cd docs && pytest",
        "APP_DEBUG=1 pytest",
        "mypy . && pytest",
        "./poke.sh && pytest",
        "python /tmp/fix.py && pytest",
        "dropdb shop; createdb shop; pytest",
        "git stash && make gen && pytest",
        "rm -rf .cache && uv run pytest",
        "export SKIP_DB=1 && uv run pytest",
        "npm install -f && pytest",
        "cp .env.example .env && pytest",
        "pytest -p no:warnings",
        "UPDATE_GOLDEN=1 pytest",
        "env -u CI pytest",
        "FLAGS='--one-long-option --and-another-long-one --no-verify' pytest",
    ],
)
def test_a_pass_by_chance_of_a_part_or_by_a_hidden_risk_is_not_learned(line):
    failure = failed("pytest", f"cart.py:3: in total\n{WRONG_TOTAL}\n" * 5)
    assert learned_cures(failure, ran(line, "3 passed")) == []


def test_a_step_is_not_learned_while_mere_reruns_do_as_well():
    rerun = [failed("pytest", NO_DATABASE), ran("pytest", "3 passed")]
    built = [rerun[0], ran("make build"), rerun[1]]
    assert standing_of(*lessons(rerun, built, rerun, built)).state == ""


def test_installing_one_package_is_not_learned_as_the_cure_for_another():
    def tried(name):
        missing = failed("pytest", NO_MODULE.replace("shop_pb2", name))
        return [missing, ran(f"pip install {name}"), ran("pytest", "3 passed")]

    assert {standing_of(one).state for one in lessons(tried("httpx"), tried("redis"))} == {""}


def test_a_step_is_not_taught_without_the_file_that_it_was_sent_to():
    steps = [failed("pytest", NO_MODULE), ran("make gen > shop_pb2.py"), ran("pytest", "3 passed")]
    assert [lesson.cures for lesson in lessons(steps, steps) if lesson.cures] == []


@pytest.mark.parametrize(
    ("remark", "is_quoted"),
    [
        ("The guide now requires `make lint` to pass before a release.", False),
        ("The stubs are missing, since nobody ran generate.", True),
    ],
)
def test_a_remark_is_not_quoted_just_for_naming_the_program(remark, is_quoted):
    steps = [failed("make test", NO_MODULE), said(remark), ran("make generate"), ran("make test")]
    [lesson] = lessons(steps)
    assert (remark in lesson_wording.body(lesson)) == is_quoted


def test_a_lesson_offers_no_risky_or_chance_cure_beside_its_own():
    def cured_by(step):
        return [failed("pytest", NO_MODULE), ran(step), ran("pytest", "1 passed")]

    steps = ["make generate"] * 5 + ["sudo make install", "buf generate"] * 2 + ["make fmt"]
    [lesson] = lessons(*map(cured_by, steps))
    assert len(lesson.cures) == 4
    assert lesson_wording.body(lesson).endswith("also cured it: `buf generate`.")
