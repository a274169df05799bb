"""Reduces an event to actions: short records of edits and runs, free of secrets. Light."""

from __future__ import annotations

import os
import time

from legendary_engine.base.standins import Record
from legendary_engine.commands.outcome import outcome
from legendary_engine.commands.output_text import plain_text
from legendary_engine.commands.status_lines import is_failure_line, reports_pass
from legendary_engine.secrets.passages import redact_edit, redact_passage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from legendary_engine.base.layout import Layout
    from legendary_engine.model.events import Event, FileEdit, Run

    CurrentText = Callable[[str], str | None]
    """A file's text just after the event, or for a past one today's. None if it is not there."""

CUT = "[…]"
SHORT_OUTPUT_LINES = 8

_MAX_COMMAND_CHARS = 2_000
_MAX_EDIT_CHARS = 4_000
_MAX_EDITS = 30
_MAX_SEARCHED_CHARS = 400_000
_HEAD_CHARS, _TAIL_CHARS, _MIDDLE_LINES = 2_000, 4_000, 12
_MAX_ALARMS = 40
_CONTEXT_LINES = 2
_REMARK_CHARS = (1_000, 2_000)
_SHORTEST_BARE_SECRET = 8
_NOT_CODE = (".log", ".out", ".tmp", ".bak", ".orig", ".pyc")
_KEY_FILES = (".env", ".pem", ".key", ".p12", ".netrc", ".npmrc", ".pypirc", ".pgpass")
_TEST_WORDS = ("test", "tests", "spec", "specs")


class Action(Record):
    """One edit or one run by an agent."""

    kind: str
    """`edit`, `fail`, `pass`, `look` for reading, or `remark` for what the agent said.

    `edited` is what is left of an old edit: its path.
    """
    time: float
    place: str
    """The file that was edited, or the folder that the command began in."""
    command: str = ""
    output: str = ""
    """Of a pass, only what a script runner said that it ran. Of a remark, its words."""
    old: str = ""
    new: str = ""
    alarms: str = ""
    """Of a pass, the lines that look like errors."""

    @property
    def is_short(self) -> bool:
        """Whether a run printed only a few lines, as one that could not even start does."""
        return self.output.count("\n") < SHORT_OUTPUT_LINES

    @property
    def is_on_test(self) -> bool:
        if self.kind != "edit":
            return False
        *folders, name = self.place.split("/")
        stem = name.rpartition(".")[0]
        words = [*folders, *stem.replace("_", ".").replace("-", ".").split(".")]
        return (
            any(word.strip("_").lower() in _TEST_WORDS for word in words)
            or stem.endswith(("Test", "Tests", "Spec"))
            or self.new.count("#[test]") > self.old.count("#[test]")
        )


def actions_of(event: Event, current_text: CurrentText, *, is_live: bool = True) -> list[Action]:
    """List an event's edits, then how its command ended. Its paths count from the root."""
    now = event.time or time.time()
    if event.kind == "remark":
        return [Action("remark", now, "", output=_redacted_ends(event.text, *_REMARK_CHARS))]
    edits = [edit for edit in event.edits[:_MAX_EDITS] if _is_to_code(edit, event.run)]
    if edits and event.run and "sed " in event.run.command:
        from legendary_engine.commands.inline_edits import with_sed_texts

        edits = with_sed_texts(edits, event.run.command)
    actions = [_edit_action(edit, current_text(edit.path), now, is_live) for edit in edits]
    if event.run:
        actions.append(_run_action(event.run, event.cwd, now))
    elif event.reads:
        actions.append(Action("look", now, ""))
    return [action for action in actions if action]


def text_in_work_tree(layout: Layout, path: str) -> str | None:
    """Read a file as an edit's texts spell it. None if it is not there."""
    from legendary_engine.anchors.sources import read_source

    data = read_source(layout, path)
    return None if data is None else data.decode("utf-8", "replace").replace("\r\n", "\n")


def _run_action(run: Run, folder: str, now: float) -> Action | None:
    from legendary_engine.commands.invocations import echoed, invocations

    ended = outcome(run)
    if ended == "unknown":
        return None
    command = _redacted_ends(run.command, _MAX_COMMAND_CHARS // 2, _MAX_COMMAND_CHARS // 2)
    if ended == "failed":
        return Action("fail", now, folder, command, _excerpt(run))
    echo = _redacted_ends(echoed(run.command, run.output), _MAX_COMMAND_CHARS, 1)
    alarms = _alarming_lines(plain_text(run.output)) if invocations(run.command, folder) else ""
    return Action(
        "pass", now, folder, command, echo, alarms=redact_passage(alarms, ("", ""), command)
    )


def _excerpt(run: Run) -> str:
    """Keep both ends of the output, and the few lines between them that report a failure."""
    text = plain_text(run.output).strip("\n")
    between = _error_lines(text[_HEAD_CHARS:-_TAIL_CHARS].partition("\n")[2].rpartition("\n")[0])
    return _redacted_ends(text, _HEAD_CHARS, _TAIL_CHARS, between, run.command[:_HEAD_CHARS])


def _error_lines(text: str) -> str:
    """Pick the first few different lines that report a failure."""
    likely = (line for line in text.split("\n") if len(line) < 400 and _may_be_an_error(line))
    lines = list(dict.fromkeys(likely))[: 8 * _MIDDLE_LINES]
    return "\n".join(list(filter(is_failure_line, lines))[:_MIDDLE_LINES])


def _alarming_lines(text: str) -> str:
    """Pick the different lines of a pass that could be taken for the cause of a failure."""
    lines = (
        line.strip()[:160] for line in text.split("\n") if _may_be_an_error(line) or "arn" in line
    )
    return "\n".join(
        [line for line in dict.fromkeys(lines) if not reports_pass(line)][:_MAX_ALARMS]
    )


def _may_be_an_error(line: str) -> bool:
    return "rror" in line or "FAIL" in line or "fail" in line or "panic" in line


def _redacted_ends(text: str, head: int, tail: int, between: str = "", command: str = "") -> str:
    """Cut out the middle. What is kept is redacted in its place, as the cut may take a name."""
    if len(text) <= head + tail:
        return redact_passage(text, ("", ""), command)
    first, last = _ends(text, head, tail)
    parts = [
        (first, ("", text[len(first) :])),
        *[(between, ("", ""))] * bool(between),
        (last, (text[: len(text) - len(last)], "")),
    ]
    return f"\n{CUT}\n".join(redact_passage(part, around, command) for part, around in parts)


def _ends(text: str, head: int, tail: int) -> tuple[str, str]:
    """Cut between lines, or else between words."""
    first, last = text[:head], text[-tail:]
    first = first.rpartition("\n" if "\n" in first else " ")[0]
    return first, last.partition("\n" if "\n" in last else " ")[2]


def _is_to_code(edit: FileEdit, run: Run | None) -> bool:
    if edit.path.startswith((".legendary/", ".git/")) or edit.path.endswith(_NOT_CODE):
        return False
    if run is None or edit.old or edit.new or ">" not in run.command:
        return True
    from legendary_engine.commands.program_kinds import shows_text
    from legendary_engine.commands.shell_syntax import pipelines

    # `pytest > results.txt` writes a file, and changes no code.
    return not any(
        os.path.basename(written) == os.path.basename(edit.path)
        for stages in pipelines(run.command)
        if not all(map(shows_text, stages))
        for stage in stages
        for written in stage.writes
    )


def _edit_action(edit: FileEdit, text: str | None, now: float, is_live: bool) -> Action | None:
    old, new = edit.old.replace("\r\n", "\n"), edit.new.replace("\r\n", "\n")
    if old == new and (old or text is None):  # no change, or a file that was only removed
        return None
    if edit.path.endswith(_KEY_FILES) or os.path.basename(edit.path).startswith(".env"):
        return Action("edit", now, edit.path)
    if is_live and text and new and text.count(new) == 1:
        # The rest of the line may be what shows a value to be a password.
        before, _, after = text.partition(new)
        before = before.rpartition("\n")[2]
        after = "" if new.endswith("\n") else after.partition("\n")[0]
        if old:
            old, new = before + old + after, before + new + after
    if _may_be_a_bare_secret(new) or len(old) + len(new) > _MAX_SEARCHED_CHARS:
        return Action("edit", now, edit.path)
    half = _MAX_EDIT_CHARS // 2
    old, new = (
        side if len(side) <= _MAX_EDIT_CHARS else f"\n{CUT}\n".join(_ends(side, half, half))
        for side in _differing(*redact_edit(old, new, text or ""))
    )
    # If only a secret changed, all that can be kept is that the file did.
    return Action("edit", now, edit.path, **({"old": old, "new": new} if old != new else {}))


def _may_be_a_bare_secret(text: str) -> bool:
    """Whether the text is one odd word, with no line around it to tell what it is."""
    is_word = len(text) >= _SHORTEST_BARE_SECRET and not any(map(text.__contains__, " \n(.="))
    return is_word and any(map(str.isdigit, text)) and any(map(str.isalpha, text))


def _differing(old: str, new: str) -> tuple[str, str]:
    """Drop the lines at either end that both texts have, except for a little context."""
    before, after = old.split("\n"), new.split("\n")
    shortest = min(len(before), len(after))
    start = next((at for at in range(shortest) if before[at] != after[at]), shortest)
    rest = shortest - start
    end = next((at for at in range(rest) if before[-1 - at] != after[-1 - at]), rest)
    kept = slice(max(start - _CONTEXT_LINES, 0), min(_CONTEXT_LINES - end, 0) or None)
    return "\n".join(before[kept]), "\n".join(after[kept])
