"""Works out commands and their results from the calls that a Codex model made.

A model calls a tool directly, or from a JavaScript program whose text is searched and never run.
A command that outlives its call is polled by later calls, and is reported once, when it ends.
"""

import re
import shlex
from collections.abc import Iterator

from legendary_engine.commands import shell_syntax
from legendary_engine.model.events import Event
from legendary_hooks.hosts import payloads
from legendary_hooks.hosts.payloads import Payload, joined_text, number, tables, text
from legendary_hooks.hosts.transcripts import PendingCalls

_SHELL_TOOLS = ("exec_command", "shell_command", "shell", "write_stdin")
_EXIT_CODE = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d{1,9})$", re.MULTILINE)
_STILL_RUNNING = re.compile(r"running with (?:session|cell) ID (\S+)")
_CUT = re.compile(r"\A(?:Warning: truncated output.*\n)?Total output lines: \d+\n\n")
_MAX_KEPT_CHARS = 200_000

_JS_STRING = r"""(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\]|\\[\s\S])*+`)"""
_JS_TOKEN = re.compile(
    rf"tools\.(?P<tool>\w+)\(|[\"']?\b(?P<key>cmd|command|workdir|session_id)[\"']?\s*:\s*"
    rf"(?P<value>{_JS_STRING}|\d+)|(?P<string>{_JS_STRING})"
)
_JS_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|([\s\S]))")
_PRINTED_STATUS = re.compile(r"(?im)^\W*(exit(?:[_ ]?code)?|session[_ ]?id)\W{1,3}(\d{1,9})\W*$")


class ModelCalls:
    def __init__(self) -> None:
        self._calls = PendingCalls()
        self._scripts = PendingCalls()
        self._processes = PendingCalls()

    def is_pending(self, call_id: str) -> bool:
        return bool(self._calls.get(call_id))

    def events_of(self, base: Event, item: Payload) -> Iterator[Event]:
        kind = text(item, "type")
        if kind.endswith("_call"):
            self._calls.put(text(item, "call_id"), item)
        elif kind.endswith("_call_output") and (call := self._calls.take(text(item, "call_id"))):
            name, arguments = call.get("name"), payloads.decoded(call, "arguments")
            if name == "wait":
                call = self._scripts.take(str(arguments.get("cell_id")))
            if name in ("exec", "wait"):
                yield from self._from_script(base, call, item)
            elif name == "apply_patch" and _direct_result(item).get("exit_code") == 0:
                yield from filter(None, [payloads.patch_event(base, text(call, "input"))])
            elif name in _SHELL_TOOLS and (result := _direct_result(item)):
                yield from self._from_result(base, arguments, result)

    def _from_script(self, base: Event, call: Payload, item: Payload) -> Iterator[Event]:
        parts = [text(part, "text") for part in tables(item, "output")] or [text(item, "output")]
        heading, _, first = parts[0].partition("\nOutput:\n")
        printed = [*call.get("printed", ()), *filter(None, [first]), *parts[1:]]
        if cell := _STILL_RUNNING.search(heading):
            self._scripts.put(cell[1], call | {"printed": printed})
            return
        commands = _commands_in(text(call, "input"))
        if not commands or not heading.startswith("Script completed"):
            return
        results = [result for result in map(payloads.parse, printed) if "output" in result]
        if len(results) != len(commands):
            one_each = len(printed) == len(commands)
            results = list(map(_printed_result, printed if one_each else ["\n".join(printed)]))
        if len(results) != len(commands):  # whose output is whose cannot be told
            commands = [commands[0] | {"cmd": "\n".join(map(command_line, commands))}]
        for arguments, result in zip(commands, results, strict=True):
            yield from self._from_result(base, arguments, result)

    def _from_result(self, base: Event, arguments: Payload, result: Payload) -> Iterator[Event]:
        if not command_line(arguments):  # a poll
            arguments = self._processes.take(str(arguments.get("session_id")))
        output = text(arguments, "earlier") + _CUT.sub("", text(result, "output"))
        if process := result.get("session_id"):
            self._processes.put(str(process), arguments | {"earlier": output[-_MAX_KEPT_CHARS:]})
        elif not payloads.is_our_refusal(output):  # which a script may have caught and printed
            base = payloads.in_folder(base, text(arguments, "workdir"))
            code = number(result, "exit_code")
            yield payloads.run_event(base, command_line(arguments), output, code)


def command_line(arguments: Payload) -> str:
    """A call's command, which may be given as a list of words."""
    if words := tuple(map(str, payloads.items(arguments, "command"))):
        return shell_syntax.inline_script(words) or shlex.join(words)
    return text(arguments, "cmd", "command")


def _direct_result(item: Payload) -> Payload:
    """The `output`, and the `exit_code` or a running process's `session_id`. Empty if refused."""
    shown = joined_text(item, "output")
    if result := payloads.parse(shown):
        return payloads.table(result, "metadata") | {"output": text(result, "output")}
    heading, _, output = shown.partition("\nOutput:\n")
    if status := _EXIT_CODE.search(heading):
        return {"output": output, "exit_code": int(status[1])}
    running = _STILL_RUNNING.search(heading)
    return {"output": output, "session_id": running[1]} if running else {}


def _printed_result(printed: str) -> Payload:
    """A result from bare output, to whose end the script may have added a line of status."""
    output, _, last = printed.rstrip().rpartition("\n")
    if status := _PRINTED_STATUS.fullmatch(last):
        key = "exit_code" if status[1].lower().startswith("exit") else "session_id"
        return {"output": output, key: int(status[2])}
    return {"output": printed}


def _commands_in(script: str) -> list[Payload]:
    """The arguments that a script spells out for each of its shell calls, in order."""
    tokens = list(_JS_TOKEN.finditer(script))
    if not any(token["tool"] in _SHELL_TOOLS for token in tokens):
        return []
    calls: list[Payload] = [{}]
    for token in tokens:
        if token["tool"] or token["key"] in calls[-1]:
            calls.append({})
        if token["key"]:
            calls[-1][token["key"]] = _js_value(token["value"])
    # A script may also pass a variable, and then only the output is known.
    return [call for call in calls if call.keys() - {"workdir"}] or [{}]


def _js_value(literal: str) -> str:
    def unescaped(escape: re.Match[str]) -> str:
        plain = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}.get(escape[2], escape[2])
        return chr(int(escape[1], 16)) if escape[1] else plain

    return literal if literal.isdecimal() else _JS_ESCAPE.sub(unescaped, literal[1:-1])
