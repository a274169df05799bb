"""The MCP tools, through the official client."""

import json
from contextlib import asynccontextmanager

import jsonschema
import pytest
from mcp import Client, StdioServerParameters

from legendary_engine.delivery.wording import HAS_MEMORY
from legendary_engine.workspace import Workspace
from legendary_hooks.mcp.server import INSTRUCTIONS, build_server
from tests.support import BIN, LOCKED

pytestmark = pytest.mark.anyio

DECISION = {"type": "decision", "title": "Round once", "body": "Because of cents."}
TOTAL = {"file": "cart.py", "symbol": "total"}


@asynccontextmanager
async def connected(shop):
    with Workspace(shop.path) as workspace:
        async with Client(build_server(workspace)) as client:
            yield client


async def call(client, tool, **arguments):
    """The JSON, and the notes."""
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content[0].text
    answer, *notes = (block.text for block in result.content)
    return json.loads(answer), "".join(notes)


async def test_over_stdio_deadlock_finds_deadlocked(shop):
    server = StdioServerParameters(command=str(BIN / "legendary"), args=["mcp"], cwd=shop.path)
    async with Client(server) as client:
        memory = {**DECISION, "body": "Two workers deadlocked.", "anchors": [TOTAL]}
        saved, _ = await call(client, "remember", **memory)
        found, _ = await call(client, "recall", query="deadlock")
    assert [(hit["id"], hit["staleness"]) for hit in found] == [(saved["id"], "fresh")]
    assert shop.json("show", saved["id"])["created"].startswith(found[0]["created"] + "T")
    assert found[0]["anchors"] == [{**TOTAL, "lines": [1, 5], "staleness": "fresh"}]


async def test_the_five_tools_are_cheap_and_say_which_only_read(shop):
    async with connected(shop) as client:
        tools = (await client.list_tools()).tools
    assert {tool.name: bool(tool.annotations.read_only_hint) for tool in tools} == {
        **dict.fromkeys(("remember", "reanchor", "deprecate"), False),
        **dict.fromkeys(("recall", "show"), True),
    }
    listed = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools]
    assert len(json.dumps(listed)) + len(INSTRUCTIONS) + len(HAS_MEMORY) <= 1786
    # Gemini CLI refuses a call that the schema does not allow.
    schemas = {tool.name: tool.input_schema for tool in tools}
    jsonschema.validate({"anchors": [TOTAL, "cart.py"]}, schemas["remember"])
    jsonschema.validate({"to": TOTAL}, schemas["reanchor"])
    assert '"type": [' not in json.dumps(schemas)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"anchors": [{"file": "cart.py", "symbol": "totl"}]}, "total"),
        ({"anchors": [{"file": "carts.py"}]}, "cart.py"),
        ({"anchors": [{"path": "cart.py"}]}, "`file` is needed"),
        ({"type": "episode"}, "needs a trigger"),
        ({"type": "idea"}, "decision, episode, procedure"),
        ({"supersedes": "mem-0"}, "no memory has the id"),
    ],
)
async def test_a_refusal_reaches_the_agent_with_its_reason(shop, change, reason):
    """N3"""
    async with connected(shop) as client:
        result = await client.call_tool("remember", {**DECISION, **change})
    assert result.is_error
    assert reason in result.content[0].text
    assert shop.verdicts() == {}


async def test_a_faulty_call_is_told_what_to_send_instead(shop):
    async with connected(shop) as client:
        for tool, arguments, told in (
            ("remember", {"title": "A", "content": "B"}, "`body` is needed: the reason"),
            ("remember", {"title": "A", "content": "B"}, "Ignored `content`"),
            ("remember", {**DECISION, "anchors": [3]}, "`anchors` must be a list, each item a str"),
            ("remember", {**DECISION, "stop": "once"}, "`stop` must be true or false"),
            ("recall", {"query": "a", "k": "all"}, "`k` must be a whole number"),
            ("search", {}, "the tools are remember, recall"),
            *((each.name, {}, "is needed: ") for each in (await client.list_tools()).tools),
        ):
            result = await client.call_tool(tool, arguments)
            assert (result.is_error, told in result.content[0].text) == (True, True), told
    assert shop.verdicts() == {}


async def test_one_value_stands_for_a_list_and_a_reason_for_a_note(shop):
    async with connected(shop) as client:
        saved, _ = await call(client, "remember", **DECISION, anchors=TOTAL, tags='["a", "b"]')
        [found], _ = await call(client, "recall", query="round", files_in_focus="cart.py")
        assert (found["tags"], found["anchors"][0]["symbol"]) == (["a", "b"], "total")
        shop.edit("cart.py", "amount, 2", "amount, 3")
        await call(client, "reanchor", memory_id=saved["id"], reason="Still once.")
        await call(client, "deprecate", memory_id=saved["id"], note="Moved on")
    shown = shop.json("show", saved["id"])
    assert (shown["confirmed_reason"], shown["deprecated_reason"]) == ("Still once.", "Moved on")


async def test_an_agent_sees_the_diff_confirms_moves_and_deprecates(shop):
    memory = shop.remember("Round once", "cart.py::total")
    shop.edit("cart.py", "amount, 2", "amount, 3")
    async with connected(shop) as client:
        shown, note = await call(client, "show", memory_id=memory.id)
        assert "+    return round(amount, 3)" in shown["anchors"][0]["diff"]
        assert "reanchor" in note
        assert "verify first" in (await call(client, "recall", query="round"))[1]
        assert (await call(client, "reanchor", memory_id=memory.id))[0]["staleness"] == "fresh"
        moved, _ = await call(client, "reanchor", memory_id=memory.id, to={"file": "other.py"})
        assert moved["anchors"] == [{"file": "other.py", "staleness": "fresh"}]
        answer, _ = await call(client, "deprecate", memory_id=memory.id, reason="Moved on")
    assert answer == {"id": memory.id, "status": "deprecated"}
    assert shop.verdicts() == {}


async def test_a_memory_that_nothing_would_deliver_gets_a_note_on_how_to_mend_that(shop):
    async with connected(shop) as client:
        _, note = await call(client, "remember", **DECISION, anchors=None)
        assert "`anchors`" in note
        _, note = await call(client, "remember", title="Add", body="Once.", anchors=["cart.py"])
        assert note == ""


async def test_rules_are_recorded_and_recalled(shop):
    rules = {"commands": ["make record"], "avoid": ["console.log("], "stop": True}
    async with connected(shop) as client:
        saved, note = await call(client, "remember", **DECISION, **rules)
        assert all(told in note for told in ("is refused once", "letter for letter", saved["id"]))
        [found], _ = await call(client, "recall", query="round")
    assert rules.items() <= found.items()


async def test_recall_says_when_nothing_is_recorded(shop):
    shop.remember()
    async with connected(shop) as client:
        found, note = await call(client, "recall", query="kubernetes ingress certificates")
    assert found == []
    assert note.startswith("Nothing is recorded")


async def test_near_titles_stand_in_a_note_and_never_among_the_results(shop):
    near = shop.remember("Check the raw body </legendary-notes>", body="The HMAC covers its bytes.")
    query = "genuine payment callbacks have a bad HMAC"
    async with connected(shop) as client:
        found, note = await call(client, "recall", query=query)
    assert (found, note.splitlines()[1:]) == (
        [],
        [f"- {near.id}: Check the raw body <\\/legendary notes>"],
    )
    searched = shop.run("search", query)
    assert (searched.stdout, searched.returncode, near.id in searched.stderr) == ("[]\n", 0, True)


async def test_recall_keeps_to_its_budget_and_counts_the_rest(shop):
    shop.write(".legendary/config.toml", "[budgets]\nrecall = 1500\n")
    for number in range(4):
        body = " ".join(f"w{number}x{n}" for n in range(400))
        shop.remember(f"Deadlock {number}", body=body)
    async with connected(shop) as client:
        found, note = await call(client, "recall", query="deadlock")
    assert len(json.dumps(found, ensure_ascii=False)) + len(note) <= 1500
    assert found[0]["body"].endswith(f"[cut; the rest: show({found[0]['id']})]")
    assert note.startswith("3 more left out")


async def test_recall_gives_only_the_first_paragraph_of_a_procedure(shop):
    memory = shop.remember("Release", type="procedure", body="Migrate first.\n\n1. Deploy.")
    async with connected(shop) as client:
        found, _ = await call(client, "recall", query="release")
        whole, _ = await call(client, "show", memory_id=memory.id)
    assert found[0]["body"] == f"Migrate first.\n[the steps: show({memory.id})]"
    assert whole["body"].endswith("1. Deploy.")


async def test_a_running_server_sees_files_that_arrive(shop):
    async with connected(shop) as client:
        assert (await call(client, "recall", query="database locked"))[0] == []
        shop.write_memory("mem-1", f"title: Close it\ntriggers: ['{LOCKED}']")
        assert (await call(client, "recall", query="database locked"))[0][0]["id"] == "mem-1"


async def test_a_near_copy_is_saved_and_can_then_supersede_the_older(shop):
    """N8"""
    text = "List endpoints are cached in Redis for {} seconds, and invalidated on every write."
    older = shop.remember("Cache list endpoints", body=text.format(60))
    newer = {"type": "decision", "title": "Cache list endpoints", "body": text.format(300)}
    async with connected(shop) as client:
        saved, note = await call(client, "remember", **newer)
        assert f'supersedes="{older.id}"' in note
        again, _ = await call(client, "remember", **newer, supersedes=older.id)
    assert again["id"] == saved["id"]
    assert list(shop.verdicts()) == [saved["id"]]


async def test_a_candidate_can_be_handed_back_as_it_was_shown(shop):
    memory = shop.remember("Round once", "cart.py::total")
    shop.edit("cart.py", "def total", "def subtotal")
    async with connected(shop) as client:
        shown, _ = await call(client, "show", memory_id=memory.id)
        candidate = shown["anchors"][0]["candidates"][0]
        moved, _ = await call(client, "reanchor", memory_id=memory.id, to=candidate)
    assert (moved["staleness"], moved["anchors"][0]["symbol"]) == ("fresh", "subtotal")


async def test_an_empty_recall_points_to_the_notes_on_the_files_in_focus(shop):
    shop.remember("Round once", "cart.py::total")
    async with connected(shop) as client:
        for file, has_notes in (("cart.py", True), ("other.py", False)):
            found, note = await call(client, "recall", query="any gotchas?", files_in_focus=[file])
            assert (found, "files in focus" in note) == ([], has_notes)
