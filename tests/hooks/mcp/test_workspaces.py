"""The server follows the agent to the checkout that it is working in."""

import json

import pytest
from mcp import Client
from mcp.types import ListRootsResult, Root

from legendary_engine.workspace import Workspace
from legendary_hooks.mcp.server import build_server
from tests.support import Repo

pytestmark = pytest.mark.anyio

DECISION = {"type": "decision", "title": "Fees are flat", "body": "By contract."}


def client_in(folder, start, **options):
    async def roots(_):
        return ListRootsResult(roots=[Root(uri=folder.as_uri())])

    server = build_server(start and Workspace(start.path), is_named=False)
    return Client(server, list_roots_callback=roots if folder else None, **options)


@pytest.fixture
def tree(shop, tmp_path):
    shop.git("worktree", "add", "-q", "--detach", tmp_path / "a tree")
    tree = Repo(tmp_path / "a tree", init=False)
    tree.write("fees.py", "def fee():\n    return 1\n")
    return tree


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_memory_is_saved_in_the_worktree_that_the_client_names(mode, shop, tree):
    async with client_in(tree.path, shop, mode=mode) as client:
        await client.call_tool("remember", {**DECISION, "anchors": ["fees.py::fee"]})
    assert (list(tree.verdicts().values()), shop.verdicts()) == (["fresh"], {})


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_prompt_is_about_that_worktree_too(mode, shop, tree):
    tree.remember("Fees are flat")
    async with client_in(tree.path, shop, mode=mode) as client:
        assert "Fees are flat" in (await client.get_prompt("seed")).messages[0].content.text


async def test_an_absolute_anchor_is_saved_in_its_worktree_where_it_can_be_shown(shop, tree):
    async with client_in(None, shop) as client:
        anchor = {"file": str(tree.path / "fees.py"), "symbol": "fee"}
        saved = await client.call_tool("remember", {**DECISION, "anchors": [anchor]})
        name = json.loads(saved.content[0].text)["id"]
        assert not (await client.call_tool("show", {"memory_id": name})).is_error
    assert (tree.verdicts(), shop.verdicts()) == ({name: "fresh"}, {})


async def test_a_server_started_outside_a_repository_asks_the_client(shop):
    memory = shop.remember("Round once")
    async with client_in(shop.path, None) as client:
        assert memory.id in (await client.call_tool("recall", {"query": "round"})).content[0].text
    async with client_in(None, None) as client:
        assert "--repo" in (await client.call_tool("recall", {"query": "round"})).content[0].text


async def test_a_search_starts_no_store(repo):
    async with client_in(repo.path, repo) as client:
        assert not (await client.call_tool("recall", {"query": "round"})).is_error
    assert not repo.layout.has_store
