"""An argument is honoured, refused or named in a note: in MCP, JSON lines and the Python API."""

import json

import pytest
from mcp import Client, StdioServerParameters

from legendary_engine import LegendaryError, NewMemory, Workspace
from legendary_engine.service.arguments import match_names
from tests.support import BIN
from tests.team.team_support import change_total

DECISION = {"type": "decision", "title": "Round twice", "body": "Because of tax."}


@pytest.mark.anyio
async def test_mcp_drops_no_argument_and_never_takes_a_move_for_a_confirmation(shop):
    old = shop.remember("Round once", "cart.py::total")
    server = StdioServerParameters(command=str(BIN / "legendary"), args=["mcp"], cwd=shop.path)
    async with Client(server) as client:
        extras = {"anchor": "cart.py::total", "supersede": old.id, "tag": "money", "mood": "calm"}
        answer, note = (await client.call_tool("remember", DECISION | extras)).content
        new = json.loads(answer.text)["id"]
        assert "`mood`" in note.text
        assert (shop.verdicts(), shop.json("show", new)["tags"]) == ({new: "fresh"}, ["money"])

        change_total(shop)
        refusal = await client.call_tool("reanchor", {"memory_id": new, "onto": "other.py"})
        assert (refusal.is_error, "`onto`" in refusal.content[0].text) == (True, True)
        assert shop.verdicts() == {new: "stale"}
        confirmed = await client.call_tool("reanchor", {"memory_id": new, "reason": "Still holds"})
        assert "`reason`" in confirmed.content[1].text
        assert shop.verdicts() == {new: "fresh"}
        moved = await client.call_tool("reanchor", {"id": new, "anchor": "other.py::unrelated"})
        assert json.loads(moved.content[0].text)["anchors"][0]["symbol"] == "unrelated"


def test_json_lines_honour_a_singular_and_name_what_they_ignore(shop):
    line = json.dumps({**DECISION, "anchor": "cart.py::total", "ticket": 7})
    done = shop.run("remember", "--jsonl", "-", stdin=line)
    reply = json.loads(done.stdout)
    assert (done.returncode, reply["anchors"][0]["symbol"]) == (0, "total")
    assert "`ticket`" in reply["notes"][0]


@pytest.mark.parametrize(
    ("extra", "is_refused"),
    [
        ({"symbol": "g"}, True),
        ({"newName": "g"}, True),
        ({"anchors": ["b.py::g"]}, False),
        ({"there": {"file": "Makefile"}}, True),
        ({"there": ["src/b"]}, True),
        ({"dry_run": True}, True),
        ({"deadline": "soon", "token_budget": 5, "why": "See cart.py, it holds."}, False),
        ({"link": "https://example.invalid/a.html", "target": None}, False),
    ],
)
def test_beside_a_confirmation_whatever_may_name_a_place_is_a_move_or_refused(extra, is_refused):
    try:
        matched, notes = match_names(extra, ["memory_id", "to"], moves=True)
    except LegendaryError:
        assert is_refused
    else:
        assert (is_refused, bool(matched.get("to") or notes)) == (False, True)


def test_two_spellings_of_a_list_are_joined_and_of_anything_else_must_agree():
    assert match_names({"tag": "a", "tags": ["b"]}, ["tags"]) == ({"tags": ["a", "b"]}, [])
    assert match_names({"tags": ["a"], "tag": "a"}, ["tags"]) == ({"tags": ["a", "a"]}, [])
    with pytest.raises(LegendaryError, match="given twice"):
        match_names({"supersede": "a", "supersedes": "b"}, ["supersedes"])


LOOSE_CALLS = """
from legendary_engine import Anchor, NewMemory, Workspace
with Workspace(".") as workspace:
    request = NewMemory("decision", "Round", tags="billing", anchors=("cart.py::total",))
    memory = workspace.remember(request).memory
    assert (memory.tags, memory.anchors[0].symbol) == (("billing",), "total")
    assert workspace.edit(memory.id, tags="money").memory.tags == ("money",)
    assert workspace.reanchor(memory.id, "other.py")[0].anchors[0].file == "other.py"
    assert "focus" in workspace.search("round", focus="other.py")[0].parts
try:
    Anchor("a", file="b")
except TypeError:
    print("refused")
"""


def test_the_python_api_reads_one_value_as_a_list_of_one_and_text_as_an_anchor(shop):
    done = shop.run("-c", LOOSE_CALLS, program="python")
    assert (done.stdout, done.stderr) == ("refused\n", "")


@pytest.mark.parametrize(
    "call",
    [
        lambda w, _: w.remember(NewMemory("decision", 5)),
        lambda w, _: w.remember(NewMemory("decision", "T", tags=[1])),
        lambda w, _: w.remember(NewMemory("decision", "T", anchors=[5])),
        lambda w, _: w.remember("Round once"),
        lambda w, m: w.edit(m.id, title=None),
        lambda w, m: w.pin(m.id, "no"),
        lambda w, m: w.deprecate(m.id, None),
        lambda w, m: w.reanchor(m.id, old="cart.py"),
        lambda w, m: w.check([m.id]),
        lambda w, m: w.get(m),
        lambda w, _: w.search("round", k="5"),
    ],
)
def test_the_python_api_refuses_a_value_of_the_wrong_type(shop, call):
    memory = shop.remember()
    with Workspace(shop.path) as workspace:
        with pytest.raises(LegendaryError):
            call(workspace, memory)
        assert workspace.memories() == [memory]
