"""Made-up secrets are planted in many shapes, and then looked for in every output and file."""

import json
import time

import pytest
from mcp import Client

from bench.payloads import Agent
from legendary_engine.workspace import Workspace
from legendary_hooks.mcp.server import build_server
from tests.capture_support import write_transcript
from tests.support import FIXTURES
from tests.team.team_support import answer, command, contents, hook, problems
from tests.tui.app.driving import opened

pytestmark = pytest.mark.anyio

MARK = "q7Zx81"
"""Every planted secret begins with it."""
FIRST, SECOND, THIRD = (f"{MARK}kQ{n}pLm93Rt7vBn2Hs5Wd4Yc6Uf8Jg1" for n in range(3))

# In each file, § is a secret that its own line does not give away.
FILES = {
    "deploy.yaml": "env:\n  - name: DB_PASSWORD\n    value: §\n",
    "chart.yaml": "api_key: >-\n  §\n",
    "secret.yaml": "kind: Secret\ndata:\n" + "  a: b\n" * 9 + "  DATABASE_URL: §\n",
    "task.json": '{\n  "name": "DB_PASSWORD",\n  "value": "§"\n}\n',
    "fly.toml": '[[env]]\nname = "DB_PASSWORD"\nvalue = "§"\n',
    "settings.envrc": 'SIGNING_KEY="\n§\n"\n',
    "site.xml": "<property>\n  <name>db.password</name>\n  <value>§</value>\n</property>\n",
    "db.py": 'PASSWORD = (\n    "§"\n)\n',
    "Db.java": 'class Db {\n  String password =\n      "§";\n}\n',
    "id.txt": "-----BEGIN {0}-----\n{1}§\n{1}-----END {0}-----\n".format(
        "PRIVATE KEY", f"{FIRST}\n" * 9
    ),
}
FAILURES = [
    "CalledProcessError: Command '['mysql', '-uroot', '-p§']' returned non-zero exit status 1.",
    "TimeoutExpired: Command '['curl', '-u', 'app:§', 'localhost']' timed out",
    "RegistryError: ['docker', 'login', '-p', '§'] was refused by the registry",
    "TunnelError: ['sshpass', '-p', '§', 'ssh'] could not open the tunnel",
    "ConnectionError: (host='hooks.slack.com', port=443): url: /services/T0A1B2C3D/B4E5F6/§",
    "HTTPError: 410 Gone for url: https://x.webhook.office.com/webhookb2/1a/IncomingWebhook/§/2b",
    "SessionError: curl -b 'connect.sid=§' localhost was logged out",
    "LoginError: the directory refused пароль: §",
    "VaultError: the vault refused 密码：§",
]
FAILURE = "AssertionError: the database refused the login"


def leaks(repo, *outputs, mark=MARK):
    """The files under `.legendary/`, and the outputs, that hold a secret."""
    stored = contents(repo.path / ".legendary").items()
    found = [name for name, data in stored if mark.lower().encode() in data.lower()]
    return found + [text for text in map(str, outputs) if mark.lower() in text.lower()]


def plant(repo, secret):
    for name, text in FILES.items():
        repo.write(name, text.replace("§", secret).encode())


def secret_line(name):
    """Its number, and its text."""
    return next((n, line) for n, line in enumerate(FILES[name].split("\n"), 1) if "§" in line)


def rotation(name):
    """An agent edits the secret's line alone, twice, and then the test passes."""
    first, second, third = (secret_line(name)[1].replace("§", s) for s in (FIRST, SECOND, THIRD))
    failed = ("run", f"pytest {name}", f"{FAILURE} in_{name.replace('.', '_')}_today", 1)
    edits = [("edit", name, first, second), ("edit", name, second, third)]
    return [failed, edits[0], failed, edits[1], ("run", f"pytest {name}", "1 passed", 0)]


def reports(repo):
    shown = [command(repo, "doctor", "--all", f"--format={f}") for f in ("github", "markdown")]
    for arguments in (["inbox"], ["log"], ["stats"], ["list"], ["search", "login"], ["doctor"]):
        shown += [command(repo, *arguments), command(repo, *arguments, "--json")]
    for memory in answer(repo, "list", "--all"):
        shown += [command(repo, "show", memory["id"]), answer(repo, "show", memory["id"])]
    return shown


async def test_no_planted_secret_is_in_any_output_or_stored_byte(shop):
    plant(shop, FIRST)
    shop.commit()
    failures = [failure.replace("§", FIRST) for failure in FAILURES]
    places = [place for name in FILES for place in (name, f"{name}:{secret_line(name)[0]}")]
    rotated = shop.remember("Ops rotate these", *places, body="\n".join(failures), pinned=True)
    shop.commit()

    shown = []
    for number, name in enumerate(FILES):
        agent = Agent(shop.path, f"rotating-{number}")
        shown += [hook(agent.start()), hook(agent.read(name))]
        for kind, *arguments in rotation(name):
            if kind == "edit":
                path, old, new = arguments
                before, _, after = shop.read(path).rpartition(old)
                shop.write(path, (before + new + after).encode())
            shown.append(hook(getattr(agent, kind)(*arguments)))
    for session in ("one", "two"):
        shown += [hook(Agent(shop.path, session).run("make", line, 1)) for line in failures]
    drafts = answer(shop, "inbox")
    assert drafts
    assert leaks(shop, *shown, *reports(shop)) == []

    shown = [answer(shop, "accept", draft["id"]) for draft in drafts[:2]]
    for failure in failures:
        saved = answer(shop, "remember", f"--title={failure}", "--from-output=-", stdin=failure)
        shown += [saved, told := hook(Agent(shop.path, saved["id"]).run("make", failure, 1))]
        assert saved["id"] in told
    async with opened(shop) as workbench:
        await workbench.sees("[redacted]")
        shown.append(workbench.text)
    with Workspace(shop.path) as workspace:
        shown.append(workspace.review(rotated.id).changes)
        async with Client(build_server(workspace)) as client:
            for tool, arguments in (
                ("show", {"id": rotated.id}),
                ("recall", {"query": "rotate"}),
                ("remember", {"type": "decision", "title": failures[0], "body": failures[-1]}),
                ("reanchor", {"id": shown[0]["id"]}),
                ("deprecate", {"id": rotated.id, "reason": failures[1]}),
            ):
                shown.append(result := await client.call_tool(tool, arguments))
                assert not result.is_error, result
    assert leaks(shop, *shown, command(shop, "undo"), *reports(shop)) == []


@pytest.mark.parametrize("anchor", ["deploy.yaml", "deploy.yaml:3", "deploy.yaml::env.0.value"])
def test_a_rotated_secret_makes_its_anchor_stale_and_the_diff_says_so(shop, anchor):
    plant(shop, FIRST)
    shop.commit()
    memory = shop.remember("Ops rotate it", anchor)
    plant(shop, SECOND)
    assert problems(shop) == {memory.id: "stale"}
    [shown] = answer(shop, "show", memory.id)["anchors"]
    assert shown["diff"].endswith("-    value: [redacted]\n+    value: [redacted] (secret changed)")


def test_lines_below_a_private_key_keep_their_numbers(shop):
    shop.write("notes.txt", FILES["id.txt"].replace("§", FIRST) + "a\nb\nc\nport 80\n")
    shop.commit()
    memory = shop.remember("The port", "notes.txt")
    shop.edit("notes.txt", "port 80", "port 81")
    assert answer(shop, "show", memory.id)["anchors"][0]["diff"].startswith("@@ -22,4 +22,4 @@")


@pytest.mark.parametrize("today", [THIRD, f"{MARK}rotatedAgain4"])
def test_a_mined_edit_is_redacted_though_the_transcript_lacks_its_surroundings(
    shop, tmp_path, today
):
    plant(shop, today)
    shop.commit()
    for name in FILES:
        write_transcript(tmp_path / f"past/{name}.jsonl", rotation(name), shop.path, session=name)
    shown = command(shop, "mine", tmp_path / "past", "--all")
    assert answer(shop, "inbox")
    assert leaks(shop, shown, *reports(shop)) == []


def test_a_secret_is_redacted_where_its_name_is_cut_off_or_only_in_the_command(shop, agent):
    cut = "x\n" * 2000 + f"- name: DB_PASSWORD\n  value: {FIRST}\n" + "y" * 3900 + "\n" + FAILURE
    hook(agent.run(f"mysql -p{SECOND} shop", f"{cut} with {SECOND}", 1))
    assert contents(shop.path / ".legendary/local/failures")
    assert leaks(shop) == []


def test_what_the_first_release_kept_is_redacted_before_it_is_shown_or_accepted(repo, monkeypatch):
    for path, data in contents(FIXTURES / "stores/1.0.0-with-secrets").items():
        repo.write(path, data)
    [log] = contents(repo.path / ".legendary/local/failures").values()
    then = json.loads(log.splitlines()[-1])["time"]
    monkeypatch.setattr(time, "time", lambda: then)
    old = leaks(repo, mark="made-up")
    shown = reports(repo)
    assert "Max retries exceeded" in str(shown)

    [draft] = answer(repo, "inbox")
    accepted = answer(repo, "accept", draft["id"])
    assert "'-p<*>'" in answer(repo, "show", accepted["id"])["triggers"][0]
    left = leaks(repo, accepted, *shown, *reports(repo), mark="made-up")
    assert sorted(left) == sorted(set(old) - {f"local/drafts/{draft['id']}.json"})


@pytest.mark.parametrize("is_live", [True, False])
def test_no_secret_reaches_a_lesson_or_the_evidence_behind_it(shop, tmp_path, is_live):
    missing = f"OperationalError: no such table: carts in postgres://app:{FIRST}@db/shop"
    denied = f"LedgerError: the ledger refused the key {SECOND} of this machine"
    remark = f"The carts table is missing because the login {FIRST} has never been used."
    steps = [
        ("run", "pytest", missing, 1),
        ("run", "make migrate", f"connected with password={FIRST}", 0),
        ("run", "pytest", "3 passed", 0),
        ("run", f"LEDGER_API_KEY={SECOND} make report", denied, 1),
        ("run", f"LEDGER_API_KEY={SECOND} LEDGER_TOKEN={THIRD} make report", "written", 0),
    ]
    shown = []
    for day, session in enumerate(("one", "two", "three"), 1):
        date = f"2020-05-0{day}T10:00:00Z"
        path = write_transcript(tmp_path / f"{session}.jsonl", steps, shop.path, session, date)
        rows = path.read_text().splitlines()
        said = {"type": "assistant", "message": {"content": [{"type": "text", "text": remark}]}}
        rule = f"always run psql with PGPASSWORD={FIRST}"
        typed = {"type": "user", "message": {"content": rule}}
        rows[2:2] = [json.dumps(json.loads(rows[0]) | row) for row in (said, typed)]
        path.write_text("\n".join(rows) + "\n")
        if is_live:
            agent = Agent(shop.path, session)
            prompt = {**agent.start(), "hook_event_name": "UserPromptSubmit", "prompt": rule}
            shown += [hook(prompt), *(hook(agent.run(*step[1:])) for step in steps)]
        else:
            shown.append(command(shop, "mine", path))
    drafts = answer(shop, "inbox")
    assert "PGPASSWORD=[redacted]" in str(drafts)
    assert "LEDGER_API_KEY=[redacted]" in str(drafts)

    newcomer = Agent(shop.path, "four")
    shown += [
        hook(Agent(shop.path, "five").start()),
        cure := hook(newcomer.run("pytest", missing, 1)),
    ]
    assert "make migrate" in cure
    shown.append(hook(newcomer.run("make report", denied, 1)))
    shown += [command(shop, "inbox", draft["id"]) for draft in drafts]
    evidence = contents(shop.path / ".git/legendary")
    assert evidence
    assert leaks(shop, *shown, *drafts, *evidence.values()) == []
