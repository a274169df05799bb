"""`legendary-hook HOST [EVENT]`: reads a host's payload, and prints its reply or nothing.

It runs after every tool call, so it imports as little as it can; and whatever happens, it exits 0.
"""

from __future__ import annotations

import gc
import os
import sys

from legendary_engine.base import files
from legendary_engine.base.layout import Layout
from legendary_engine.respond import respond
from legendary_hooks import hosts
from legendary_hooks.hosts import payloads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import BinaryIO

    from legendary_engine.model.events import Event

PAYLOAD_END_BYTES = 2_000_000
"""Of a payload longer than twice this, only this much of each end is kept."""

_MAX_FILES = 200
_USAGE = f"usage: legendary-hook {{{','.join(hosts.NAMES)}}} [EVENT] < PAYLOAD\n"


def main() -> None:
    gc.disable()  # the process ends long before collecting would pay
    try:
        host, event_name = [*sys.argv[1:], "", ""][:2]
        if host in hosts.NAMES:
            os.write(1, run_hook(host, event_name, sys.stdin.buffer).encode())
        elif sys.stderr.isatty() or host in ("-h", "--help"):
            os.write(2, _USAGE.encode())
    finally:
        os._exit(0)  # skipping the interpreter's own shutdown saves a fifth of its run time


def run_hook(host_name: str, event_name: str, stdin: BinaryIO, repo: str | None = None) -> str:
    """Answer one hook call. `repo` stands in for a payload that names no folder."""
    layout = None
    try:
        raw = _read_payload(stdin)  # even when switched off, or the host's write would fail
        if os.environ.get("LEGENDARY_OFF", "0") not in ("", "0"):
            return ""
        host, payload = hosts.load(host_name), payloads.parse(raw.removeprefix(b"\xef\xbb\xbf"))
        if not payload or not (event := host.to_event(payload, event_name)):
            return ""
        text = ""
        for layout, part in _parts(event.replace(cwd=event.cwd or repo or os.getcwd()), repo):
            _record(layout, f"{host_name}.ran", "")
            room = host.max_context_bytes - len(text.encode("utf-8", "replace"))
            text = f"{text}\n{respond(layout, part, room, hosts.last_remarks)}".strip()
        return host.to_reply(text, payload, event_name) if text else ""
    except Exception:
        _record_failure(layout, host_name)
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
    layouts = {home.root: home} if home else {}
    places: dict[str, tuple[str, str]] = {}
    paths = dict.fromkeys([edit.path for edit in event.edits] + [read.path for read in event.reads])
    for path in list(paths)[:_MAX_FILES]:
        full = os.path.join(event.cwd, path.replace("\\", "/").replace("\0", ""))
        if (layout := Layout.find_store(full)) and (relative := layout.relative(full)):
            places[path] = layouts.setdefault(layout.root, layout).root, relative
    for root, layout in layouts.items():
        here = {path: place[1] for path, place in places.items() if place[0] == root}
        yield (
            layout,
            event.replace(
                reads=tuple(r.replace(path=here[r.path]) for r in event.reads if r.path in here),
                edits=tuple(e.replace(path=here[e.path]) for e in event.edits if e.path in here),
                run=event.run if layout is home else None,
            ),
        )


def _record(layout: Layout, name: str, text: str) -> None:
    """Record a run or a failure, for `legendary hosts` to show."""
    try:
        path = os.path.join(layout.local("hosts"), name)
        if text or not os.path.lexists(path):
            files.write(path, text.encode("utf-8", "replace"), durable=False)
        elif not os.path.islink(path):
            os.utime(path)
    except OSError:
        pass


def _record_failure(layout: Layout | None, host_name: str) -> None:
    import traceback

    from legendary_engine.secrets import redact

    if layout := layout or Layout.find_store("."):
        _record(layout, f"{host_name}.failure", redact(traceback.format_exc())[-4000:])
