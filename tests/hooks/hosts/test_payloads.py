"""Each adapter, given what its host really sent."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from legendary_engine.delivery.wording import CLOSING, OPENING, STOP_HEADING
from legendary_engine.model.events import Event, FileEdit, FileRead, Run
from legendary_hooks import hosts, install, overlap
from tests.hosts_support import AFTER_TOOL, BEFORE_TOOL, BORROWED, PAYLOADS, captured
from tests.support import FIXTURES


def event(host, case, **changes):
    return hosts.load(host).to_event(*captured(host, case, **changes))


def after(host, case, **changes):
    failed = host == "claude" and case == "bash-fail"
    return event(host, f"{'PostToolUseFailure' if failed else AFTER_TOOL[host]}-{case}", **changes)


@pytest.mark.parametrize("host", AFTER_TOOL)
def test_a_failed_command_is_its_bare_output(host):
    """M1"""
    run = after(host, "bash-fail").run
    assert run.command == "python3 -B check.py"
    assert run.output.startswith("checking\nTraceback")
    assert run.output.rstrip().endswith("KeyError: 'prot'")
    assert run.exit_code == (None if host == "codex" else 1)


@pytest.mark.parametrize("host", AFTER_TOOL)
def test_reads_and_edits_are_found_however_they_are_made(host):
    """U1"""
    for case in ("read", "bash-cat"):
        assert [read.path.removeprefix("/repo/") for read in after(host, case).reads] == ["app.py"]
    (edit,), (write,) = after(host, "edit").edits, after(host, "write").edits
    assert edit.path.endswith("app.py")
    assert (edit.old, edit.new) == ('    return config["prot"]', '    return config["port"]')
    assert (write.path.removeprefix("/repo/"), write.new.strip()) == ("new.py", "VALUE = 1")


@pytest.mark.parametrize("host", AFTER_TOOL)
def test_a_hosts_word_for_no_output_is_not_output(host):
    assert after(host, "bash-grep-nomatch").run.output == ""


@pytest.mark.parametrize(
    ("host", "case", "kind"),
    [
        ("claude", "SessionStart-startup", "start"),
        ("claude", "SessionStart-compact", "restart"),
        ("claude", "PreCompact-auto", "compact"),
        ("codex", "SessionStart-compact", "restart"),
        ("gemini", "SessionStart-startup", "start"),
        ("copilot", "sessionStart-new", "start"),
        ("copilot", "preCompact-auto", "compact"),
        ("opencode", "chat.message-basic", "start"),
    ],
)
def test_starts_and_compactions(host, case, kind):
    assert event(host, case).kind == kind


@pytest.mark.parametrize(
    ("host", "case"),
    [
        ("claude", "PostToolBatch-bash-fail"),
        ("claude", "PostToolUseFailure-read-missing"),
        ("claude", "Stop-first"),
        ("codex", "PostToolUse-mcp"),
        ("gemini", "PreCompress-auto"),
        ("gemini", "AfterTool-edit-fail"),
        ("copilot", "postToolUseFailure-edit-fail"),
        ("copilot", "subagentStop-subagent"),
        ("opencode", "session.idle-basic"),
    ],
)
def test_repeats_and_moments_that_take_no_reply_are_ignored(host, case):
    assert event(host, case) is None


@pytest.mark.parametrize("host", ["claude", "codex", "copilot"])
def test_a_subagent_is_the_same_agent_at_its_start_and_its_calls(host):
    """U13"""
    start, call = event(host, "[Ss]ubagentStart-*"), event(host, "*-subagent-bash-fail")
    payload, _ = captured(host, "[Ss]ubagentStart-*")
    parent = (payload.get("session_id") or payload["sessionId"], "")
    assert (start.session, start.agent) == (call.session, call.agent) != parent


def test_a_gemini_subagent_is_known_by_what_its_parent_waits_for(tmp_path):
    """U13"""
    transcript = tmp_path / "session.jsonl"

    def agent_when_waiting_for(*calls):
        transcript.write_text(json.dumps({"type": "gemini", "toolCalls": calls}) + "\n")
        return after("gemini", "read", transcript_path=str(transcript)).agent

    delegation = {"id": "call-1", "name": "invoke_agent"}
    own_read = {"name": "read_file", "args": {"file_path": "app.py"}}
    assert agent_when_waiting_for(delegation) == "call-1"
    assert agent_when_waiting_for(delegation, own_read) == ""
    assert agent_when_waiting_for({**delegation, "result": []}) == ""


def test_codex_exit_code_and_whole_output_come_from_its_transcript(tmp_path):
    transcript = tmp_path / "rollout.jsonl"
    later = json.dumps({"type": "response_item", "payload": {"text": "x" * 200_000}})
    transcript.write_text((FIXTURES / "hosts/transcripts/codex.jsonl").read_text() + later + "\n")
    call = {"tool_use_id": "exec-a8d8e38e-c93a-4523-aace-aff27258d753", "tool_response": "'prot'"}
    run = after("codex", "bash-fail", transcript_path=str(transcript), **call).run
    assert (run.exit_code, run.output[:9]) == (1, "checking\n")


@pytest.mark.parametrize(
    ("host", "case", "named"),
    [
        ("claude", "bash-long-ok", lambda sent: sent["tool_response"]["persistedOutputPath"]),
        ("opencode", "bash-long-fail", lambda sent: sent["output"]["metadata"]["outputPath"]),
        (
            "copilot",
            "bash-long-fail",
            lambda sent: sent["toolResult"]["textResultForLlm"].split()[11],
        ),
    ],
)
def test_the_end_of_saved_output_is_read(host, case, named, tmp_path):
    saved = tmp_path / "1-copilot-tool-output.txt"
    saved.write_bytes(b"noise\n" * 500_000 + b"TheRealError: at the end\n")
    payload, name = captured(host, f"*-{case}")
    payload = json.loads(json.dumps(payload).replace(named(payload), saved.as_posix()))
    output = hosts.load(host).to_event(payload, name).run.output
    assert output.endswith("TheRealError: at the end\n")
    assert len(output) < 100_000


def test_claude_reports_the_folder_that_a_command_ended_in():
    command = {"command": "cd sub && cat note.txt"}
    passed = after("claude", "bash-cat", cwd="/repo/sub", tool_input=command)
    failed = after("claude", "bash-fail", cwd="/repo", tool_input=command)
    assert Path(passed.cwd) == Path(failed.cwd) == Path("/repo")
    assert passed.reads == failed.reads == (FileRead(str(Path("/repo/sub/note.txt"))),)


def test_a_command_that_has_not_ended_has_not_passed():
    background = {"command": "make", "run_in_background": True}
    assert after("claude", "bash-ok", tool_input=background).run.exit_code is None


@pytest.mark.parametrize(
    ("host", "key", "arguments"),
    [
        ("claude", "tool_input", {"file_path": "a.py", "offset": 20, "limit": 11}),
        ("gemini", "tool_input", {"file_path": "a.py", "start_line": 20, "end_line": 30}),
        ("copilot", "toolArgs", '{"path": "a.py", "view_range": [20, 30]}'),
        (
            "opencode",
            "input",
            {"tool": "read", "args": {"filePath": "a.py", "offset": 20, "limit": 11}},
        ),
    ],
)
def test_a_partial_read_has_its_lines(host, key, arguments):
    assert after(host, "read", **{key: arguments}).reads == (FileRead("a.py", (20, 30)),)


def test_a_long_file_that_the_host_cut_short_is_a_partial_read():
    claude = {"file": {"startLine": 1, "numLines": 2000, "totalLines": 5000}}
    notice = (
        "\nIMPORTANT: The file content has been truncated.\nStatus: Showing lines 1-2000 of 5000"
    )
    display = {"display": {"lineStart": 1, "lineEnd": 2000, "totalLines": 5000}}
    reads = (
        after("claude", "read", tool_response=claude),
        after("gemini", "read", tool_response={"llmContent": f"{notice} total lines.\n"}),
        after("opencode", "read", output={"output": "", "metadata": display}),
    )
    assert [each.reads[0].lines for each in reads] == [(1, 2000)] * 3
    assert [after(host, "read").reads[0].lines for host in ("claude", "gemini", "opencode")] == [
        None
    ] * 3


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("NotebookEdit", {"notebook_path": "a.py", "new_source": "b"}),
        ("MultiEdit", {"file_path": "a.py", "edits": [{"old_string": "a", "new_string": "b"}]}),
        ("mcp__serena__replace_content", {"relative_path": "a.py", "needle": "a", "repl": "b"}),
        ("mcp__files__write_file", {"path": "a.py", "content": "b"}),
    ],
)
def test_each_kind_of_edit_has_its_new_text(tool, arguments):
    (edit,) = after("claude", "edit", tool_name=tool, tool_input=arguments).edits
    assert edit.new == "b"


@pytest.mark.parametrize("host", BEFORE_TOOL)
def test_only_a_shell_call_is_a_command_before_it_runs(host):
    before = event(host, f"{BEFORE_TOOL[host]}-bash-ok")
    assert (before.kind, before.text) == ("command", "echo hello; echo warning >&2")
    assert before.takes_context == (host not in ("gemini", "opencode"))
    assert event(host, f"{BEFORE_TOOL[host]}-mcp") is None


def test_our_refusal_is_never_a_run():
    reason = f"Denied: {OPENING}\n{STOP_HEADING}\n- Error: wiped\n{CLOSING}"
    assert after("claude", "bash-fail", error=reason) is None
    call = {"tool_name": "run_in_terminal", "tool_input": {"command": "make"}}
    assert hosts.load("vscode").to_event(call | {"tool_response": reason}, "PostToolUse") is None
    call |= {"tool_name": "Shell", "error_message": reason, "failure_type": "permission_denied"}
    assert hosts.load("cursor").to_event(call, "postToolUseFailure") is None


def test_a_claude_edit_that_is_about_to_happen_is_a_read():
    about_to = event("claude", "PreToolUse-edit")
    assert (about_to.reads, about_to.edits) == ((FileRead("/repo/app.py"),), ())


def test_copilot_sends_a_patch_as_bare_text():
    patch = "*** Begin Patch\n*** Update File: a.py\n@@\n-a\n+b\n*** End Patch\n"
    edits = after("copilot", "edit", toolName="apply_patch", toolArgs=patch).edits
    assert edits == (FileEdit("a.py", "a", "b"),)


def sent_through(wired_for, payload):
    """The event, and whether another wiring is left to handle it."""
    seen = hosts.load(hosts.sender_of(wired_for, payload)).to_event(payload, "")
    return seen, overlap.is_handled_elsewhere(seen, wired_for, False)


def test_copilot_is_one_agent_by_either_route_and_handled_by_only_one(repo):
    borrowed, _ = captured(BORROWED, "PostToolUse-bash-fail", cwd=str(repo.path))
    own = after("copilot", "bash-fail", cwd=str(repo.path), sessionId=borrowed["session_id"])
    assert sent_through("claude", borrowed) == sent_through("vscode", borrowed) == (own, False)
    install.init(repo.layout, ["copilot"])
    assert sent_through("claude", borrowed) == sent_through("vscode", borrowed) == (own, True)


def test_cursor_as_documented_by_either_route(repo):
    payload = {
        "hook_event_name": "postToolUse",
        "conversation_id": "c1",
        "cursor_version": "3.0",
        "workspace_roots": [str(repo.path)],
        "tool_name": "Shell",
        "tool_input": {"command": "make"},
        "tool_output": '{"exitCode": 2, "stdout": "no rule"}',
    }
    seen, _ = sent_through("cursor", payload)
    assert (seen.cwd, seen.session, seen.run) == (str(repo.path), "c1", Run("no rule", "make", 2))
    assert sent_through("claude", payload) == (seen, False)
    install.init(repo.layout, ["cursor"])
    assert sent_through("claude", payload) == (seen, True)


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        ("run_in_terminal", {"command": "make"}, {"run": Run("no rule", "make", 2)}),
        (
            "read_file",
            {"filePath": "a.py", "startLine": 2, "endLine": 9},
            {"reads": (FileRead("a.py", (2, 9)),)},
        ),
        (
            "multi_replace_string_in_file",
            {"replacements": [{"filePath": "a.py", "oldString": "a", "newString": "b"}]},
            {"edits": (FileEdit("a.py", "a", "b"),)},
        ),
    ],
)
@pytest.mark.parametrize("wired_for", ["vscode", "copilot", "claude"])
def test_vs_code_is_known_by_any_route(wired_for, tool, arguments, expected):
    payload = {"hook_event_name": "PostToolUse", "timestamp": "2026", "cwd": "/repo"}
    payload |= {"tool_name": tool, "tool_input": arguments, "tool_use_id": "1"}
    payload["tool_response"] = "no rule\n\nCommand exited with code 2"
    assert sent_through(wired_for, payload)[0] == Event("tool", "vscode", "/repo", **expected)


@pytest.mark.parametrize(
    ("tool", "arguments", "reads", "edits"),
    [
        ("serena__find_symbol", {"relative_path": "a.py"}, ["/repo/a.py"], []),
        ("serena__replace_symbol_body", {"relative_path": "a.py"}, [], ["/repo/a.py"]),
        ("files__read_multiple_files", {"paths": ["/x/a", "/x/b"]}, ["/x/a", "/x/b"], []),
        ("files__edit_file", {"path": "/x/a", "edits": [{"oldText": "a"}]}, [], ["/x/a"]),
        ("files__get_file_info", {"path": "a.py"}, [], []),
        ("github__get_file_contents", {"path": "a.py", "repo": "other"}, [], []),
    ],
)
def test_other_servers_file_tools_read_and_edit(tool, arguments, reads, edits):
    seen = after("claude", "read", tool_name=f"mcp__{tool}", tool_input=arguments)
    touched = (
        [[Path(each.path).as_posix() for each in part] for part in (seen.reads, seen.edits)]
        if seen
        else [[], []]
    )
    assert touched == [reads, edits]


def damaged(value):
    """Every copy of a payload in which one field has another type."""
    for key, item in value.items() if isinstance(value, dict) else ():
        for wrong in (None, -7, True, "\0{", [[1], {}], {"x": 1}, *damaged(item)):
            yield {**value, key: wrong}


@pytest.mark.parametrize("host", hosts.NAMES)
def test_fields_of_the_wrong_type_give_a_sound_event_or_none(host):
    adapter = hosts.load(host)
    folders = {"claude": ("claude", BORROWED), "cursor": ("claude",), "vscode": ("claude",)}.get(
        host, (host,)
    )
    for path in (path for folder in folders for path in (PAYLOADS / folder).iterdir()):
        for payload in damaged(json.loads(path.read_bytes())):
            if seen := adapter.to_event(payload, path.name.partition("-")[0]):
                texts = [seen.cwd, seen.session, seen.agent, seen.transcript]
                texts += [item.path for item in (*seen.reads, *seen.edits)]
                texts += [seen.run.output, seen.run.command] if seen.run else []
                assert all(isinstance(text, str) for text in texts), payload


def test_adapters_import_nothing_heavy():
    script = """
import sys
before = set(sys.modules)
from legendary_hooks import hosts
from legendary_engine.commands import file_programs, patches, shell_syntax
for name in hosts.NAMES:
    hosts.load(name)
print(*(name for name in set(sys.modules) - before if not name.startswith(("legendary", "_"))))
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == []


@pytest.mark.parametrize(
    ("host", "case"),
    [
        ("claude", "UserPromptSubmit-basic"),
        ("codex", "UserPromptSubmit-basic"),
        ("gemini", "BeforeAgent-basic"),
        ("copilot", "userPromptSubmitted-basic"),
        ("opencode", "chat.message-basic"),
    ],
)
def test_the_users_prompt_is_an_event(host, case):
    prompt = event(host, case)
    assert prompt.kind == ("start" if host == "opencode" else "prompt")
    assert prompt.text.strip('"') == "Fix the failing check."
    assert prompt.transcript


@pytest.mark.parametrize(
    ("message", "typed"),
    [
        ("<system_instruction>\nBe brief\n</system_instruction>\n\nuse uv", "use uv"),
        ("use uv\n<system-reminder>x</system-reminder>", "use uv"),
        ("<div>why</div> is <my-tag>x</my-tag>", "<div>why</div> is <my-tag>x</my-tag>"),
        ("<command-message>fix</command-message><command-args>use uv</command-args>", "use uv"),
        ("<command-name>/model</command-name><command-args>big</command-args>", None),
        ("<task-notification>done</task-notification>\nRead the output file", None),
        ("# Context from my IDE\n## My request for Codex:\nuse uv", "use uv"),
        ("[Request interrupted by user]", None),
        ("/help", None),
    ],
)
def test_what_a_host_adds_to_a_prompt_is_left_out(message, typed):
    prompt = event("claude", "UserPromptSubmit-basic", prompt=message)
    assert (prompt and prompt.text) == typed


def test_a_subagents_brief_is_no_prompt():
    assert event("copilot", "userPromptSubmitted-basic", agentId="67a9") is None
    assert event("codex", "UserPromptSubmit-basic", agent_id="67a9") is None
