"""`legendary-hook HOST [EVENT] [--user]`: reads a host's payload, and prints any reply.

It runs before every shell command and after most tool calls, so it imports as little as it can.
Whatever happens it exits 0, since some hosts take any other status for a refusal.
"""

from __future__ import annotations

import _thread
import gc
import os
import sys
import time

from legendary_engine.base import files
from legendary_engine.base.layout import Layout, native_path
from legendary_engine.commands import may_change_folder
from legendary_engine.respond import respond
from legendary_hooks import hosts, runs
from legendary_hooks.hosts import payloads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import BinaryIO

    from legendary_engine.model.events import Event

PAYLOAD_END_BYTES = 2_000_000
"""Of a payload longer than twice this, only this much of each end is kept."""

_MAX_FILES = 200
_BEFORE_COMMAND = ("PreToolUse", "preToolUse", "BeforeTool")
_USAGE = f"usage: legendary-hook {{{','.join(hosts.NAMES)}}} [EVENT] [--user] < PAYLOAD\n"


def main() -> None:
    gc.disable()  # the process ends long before collecting would pay
    try:
        host, event_name = [*(word for word in sys.argv[1:] if word != "--user"), "", ""][:2]
        if event_name in _BEFORE_COMMAND:
            _thread.start_new_thread(_give_up_in_time, ())  # `threading` is slow to import
        if host in hosts.NAMES:
            reply = run_hook(host, event_name, sys.stdin.buffer, for_user="--user" in sys.argv)
            os.write(1, reply.encode())
        elif sys.stderr.isatty() or host in ("-h", "--help"):
            os.write(2, _USAGE.encode())
    finally:
        os._exit(0)  # skipping the interpreter's own shutdown saves a fifth of its run time


def _give_up_in_time() -> None:
    """Gemini CLI's timeout ends only the shell, and it then holds the command until we exit."""
    time.sleep(hosts.BEFORE_COMMAND_SECONDS)
    os._exit(0)


def run_hook(
    wired_for: str,
    event_name: str,
    stdin: BinaryIO,
    repo: str | None = None,
    for_user: bool = False,
) -> str:
    """Answer one hook call. `repo` stands in for a payload that names no folder."""
    layout = None
    try:
        raw = _read_payload(stdin)  # even when switched off, or the host's write would fail
        if os.environ.get("LEGENDARY_OFF", "0") not in ("", "0"):
            return ""
        payload = payloads.parse(raw.removeprefix(b"\xef\xbb\xbf"))
        host = hosts.load(hosts.sender_of(wired_for, payload))
        if not payload or not (event := host.to_event(payload, event_name)):
            return ""
        event = event.replace(cwd=native_path(event.cwd) or repo or os.getcwd())
        if for_user or host.name != wired_for:
            from legendary_hooks.overlap import is_handled_elsewhere

            if is_handled_elsewhere(event, wired_for, for_user):
                return ""
        text, limit = "", 0 if event.kind in host.takes_no_reply else host.max_context_bytes
        for layout, part in _parts(event, repo):
            runs.record_run(layout, runs.run_mark(host.name, for_user=for_user))
            room = limit - len(text.encode("utf-8", "replace"))
            answer = respond(layout, part, room, hosts.last_remarks)
            if answer.refuses:
                return host.to_refusal(answer.text)
            text = f"{text}\n{answer.text}".strip()
        return host.to_reply(text, payload, event_name) if text else ""
    except Exception:
        if layout := layout or Layout.find_store("."):
            runs.record_failure(layout, wired_for)
        return ""


def _read_payload(stdin: BinaryIO) -> bytes:
    """Read a payload, less the middle of a huge one: that is output, so the JSON stays valid."""
    head, tail = files.read_both_ends(stdin, PAYLOAD_END_BYTES)
    if not tail:
        return head
    # Neither cut may fall within an escape such as \" or \u00e9.
    escape = head.find(b"\\", -6)
    head = head if escape < 0 else head[:escape].rstrip(b"\\")
    return head + b"\\n" + tail.lstrip(b'\\"')


def _parts(event: Event, repo: str | None) -> Iterator[tuple[Layout, Event]]:
    """What the engine is asked about, in order. A start that carries a prompt is both."""
    for layout, part in _by_store(event, repo):
        yield layout, part
        if part.kind == "start" and part.text:
            yield layout, part.replace(kind="prompt")


def _by_store(event: Event, repo: str | None) -> Iterator[tuple[Layout, Event]]:
    """Split an event by the checkout that each file is in, which need not be the agent's own."""
    home = Layout.find_store(event.cwd) or (Layout.find_store(repo) if repo else None)
    ran_in = _store_of_command(event) or home
    asked = (ran_in,) if event.kind == "command" else (home, ran_in)
    layouts = {layout.root: layout for layout in asked if layout}
    places: dict[str, tuple[str, str]] = {}
    paths = dict.fromkeys([edit.path for edit in event.edits] + [read.path for read in event.reads])
    for path in list(paths)[:_MAX_FILES]:
        full = os.path.join(event.cwd, native_path(path.replace("\\", "/").replace("\0", "")))
        if (layout := Layout.find_store(full)) and (relative := layout.relative(full)):
            places[path] = layouts.setdefault(layout.root, layout).root, relative
    for root, layout in layouts.items():
        here = {path: place[1] for path, place in places.items() if place[0] == root}
        yield (
            layout,
            event.replace(
                reads=tuple(r.replace(path=here[r.path]) for r in event.reads if r.path in here),
                edits=tuple(e.replace(path=here[e.path]) for e in event.edits if e.path in here),
                run=event.run if ran_in and ran_in.root == root else None,
            ),
        )


def _store_of_command(event: Event) -> Layout | None:
    """The store of the folder that a command moves to, if it holds a `cd`."""
    if not may_change_folder(event.command):
        return None
    from legendary_engine.commands.file_access import working_folder

    folder = working_folder(event.command, event.cwd)
    return None if "\0" in folder else Layout.find_store(folder)
