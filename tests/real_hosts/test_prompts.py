"""The MCP prompts, as slash commands of a real agent."""

import json

import pytest

from bench.driver import Mcp, Shell

pytestmark = pytest.mark.real_hosts

LIMITS = {"retries": 3, "timeout": 30, "pool": 5}


def source(limits):
    return "\n\n".join(f"def {name}():\n    return {value}\n" for name, value in limits.items())


def test_claude_code_lists_the_prompts(play):
    flags = ["--output-format", "stream-json", "--verbose"]
    # Only a prompt that needs the server makes it wait for that before it lists its commands.
    printed = play("claude", prompt="/mcp__legendary__seed", arguments=flags).stdout
    start = next(row for row in map(json.loads, printed.splitlines()) if "slash_commands" in row)
    ours = {name for name in start["slash_commands"] if "legendary" in name}
    assert ours == {f"mcp__legendary__{name}" for name in ("seed", "triage", "inbox")}


@pytest.mark.parametrize(
    ("host", "command", "arguments"),
    [
        ("claude", "/mcp__legendary__triage", ()),
        ("opencode", "", ("--command", "legendary:triage")),
    ],
)
def test_triage_is_completed_from_its_slash_command(host, command, arguments, shop, play):
    shop.write("limits.py", source(LIMITS))
    shop.commit()
    holds, wrong, gone = (
        shop.remember(f"Why `{name}` returns {value}", f"limits.py::{name}").id
        for name, value in LIMITS.items()
    )
    shop.write("limits.py", source({"retries": "1 + 2", "timeout": 60, "pool": 0}))
    corrected = {"title": "The timeout is 60", "body": "Reports got slower.", "supersedes": wrong}
    outcome = play(
        host,
        Shell("sleep 3"),
        Mcp("legendary", "reanchor", {"memory_id": holds, "note": "It is still three."}),
        Mcp(
            "legendary",
            "remember",
            corrected | {"type": "decision", "anchors": ["limits.py::timeout"]},
        ),
        Mcp("legendary", "deprecate", {"memory_id": gone, "reason": "There is no pool now."}),
        prompt=command,
        arguments=arguments,
    )
    asked = next(request.text for request in outcome.requests if request.thread == "main")
    assert all(text in asked for text in (holds, wrong, gone, "+    return 60"))
    assert shop.run("doctor", "--check").returncode == 0
    titles = {memory["title"] for memory in shop.json("list")}
    assert {title for title in titles if "timeout" in title or "returns" in title} == {
        "Why `retries` returns 3",
        "The timeout is 60",
    }
    assert "It is still three." in shop.read(f".legendary/memories/{holds}.md")
