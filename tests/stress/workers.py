"""The processes of the race. Each prints the changes that it was told had been saved."""

import asyncio
import json
import subprocess
import sys
import time
from pathlib import Path

from bench.payloads import Agent
from legendary_engine.index.memory_lookup import HOOK_INDEXING_SECONDS
from tests.support import BIN, LOCKED


def hooks(root, shared, names):
    for name in names:
        payload = json.dumps(Agent(root, name).run("cat cart.py; make", LOCKED, 1))
        for _ in range(20):
            started = time.monotonic()
            if shared in _run(root, "legendary-hook", "claude", stdin=payload):
                break
            # The one excuse for silence: indexing ran out of time, and the next call goes on.
            assert time.monotonic() - started > HOOK_INDEXING_SECONDS
            print("postponed", name)
        else:
            raise AssertionError("the hook never caught up")
        print("delivered", name)


def commands(root, shared, names):
    """All of them change the one shared memory."""
    others = [["reindex"], ["pin", shared], ["search", "shared"], ["reanchor", shared], ["doctor"]]
    for count, name in enumerate(names):
        if count < 12:  # so that all workers together stay within the limit on tags
            _run(root, "legendary", "tag", shared, f"--add={name}")
            print("tag", name)
        _run(root, "legendary", *others[count % len(others)], "--json")
        print("commands", name)


def mcp(root, shared, names):
    from mcp import Client, StdioServerParameters

    async def call(client, tool, **arguments):
        result = await client.call_tool(tool, arguments)
        assert not result.is_error, result.content
        return json.loads(result.content[0].text)

    async def session():
        server = StdioServerParameters(command=str(BIN / "legendary"), args=["mcp"], cwd=root)
        async with Client(server) as client:
            for name in names:
                fields = {"type": "decision", "body": name, "anchors": ["other.py::unrelated"]}
                kept = await call(client, "remember", title=f"Keep {name}", **fields)
                dropped = await call(client, "remember", title=f"Drop {name}", **fields)
                await call(client, "deprecate", memory_id=dropped["id"], reason=name)
                assert (await call(client, "show", memory_id=shared))["id"] == shared
                print("active", kept["id"])
                print("deprecated", dropped["id"])

    asyncio.run(session())


def _run(root, program, *arguments, stdin=""):
    argv = [BIN / program, *arguments]
    done = subprocess.run(argv, cwd=root, input=stdin, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, ""), (argv, done.stderr)
    return done.stdout


def _names(prefix, seconds):
    """At least two, however busy the machine."""
    deadline, count = time.monotonic() + seconds, 0
    while count < 2 or time.monotonic() < deadline:
        count += 1
        yield f"{prefix}-{count}"


if __name__ == "__main__":
    role, root, shared, prefix, seconds = sys.argv[1:]
    work = {"hooks": hooks, "commands": commands, "mcp": mcp}[role]
    work(Path(root), shared, _names(prefix, float(seconds)))
