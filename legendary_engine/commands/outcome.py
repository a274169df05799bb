"""Decides whether a shell command failed. The hook, guard and `mine` all ask here.

The hook asks after every command, so the shell parser is imported only for a run that looks bad.
"""

from __future__ import annotations

from legendary_engine.commands.output_text import plain_text, reports_failure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from legendary_engine.model.events import Run

_INTERRUPTED = 130
_CLOSED_PIPE = 141
_LONGEST_COMPLAINT = 5
_SIGNS_OF_SUCCESS = (" passed", " passing", "success", "\nok")
_PARSERS = ("jq", "yq", "json.tool", "awk", "gawk", "sed", "rg", "git")


def outcome(run: Run) -> Literal["failed", "passed", "unknown"]:
    """Tells how a run ended, by its exit status and, where that may be hidden, by its output.

    It is unknown if the run was interrupted or is still going, or its ending was cut off.
    """
    if run.exit_code != _INTERRUPTED and _has_failed(run):
        return "failed"
    return "unknown" if run.exit_code or _is_unfinished(run) or _hides_ending(run) else "passed"


def may_hide_status(run: Run) -> bool:
    """Whether a program could have failed without the exit status saying so."""
    plain = run.command.strip().replace("&&\n", "").replace("\\\n", "")
    plain = plain.replace("&&", "").replace(">&", "").replace("&>", "")
    return run.exit_code is None or any(mark in plain for mark in "|;&\n")


def _has_failed(run: Run) -> bool:
    if not run.exit_code and not may_hide_status(run):
        return False
    is_reported = reports_failure(run.output)
    if not (run.exit_code or is_reported or _possible_complaints(run)):
        return False
    from legendary_engine.commands import program_kinds

    if program_kinds.only_shows_text(run.command):
        return bool(viewer_complaints(run))
    found_nothing = run.exit_code == 1 and program_kinds.ends_in_search(run.command)
    return is_reported or (bool(run.exit_code) and not found_nothing)


def _possible_complaints(run: Run) -> list[str]:
    """The lines that a viewer may have written itself: with exit 0, only a short output's first."""
    lines = plain_text(run.output).strip().splitlines()
    if run.exit_code:
        return lines
    is_short = may_hide_status(run) and len(lines) <= _LONGEST_COMPLAINT
    return [line for line in lines[:1] if is_short and ": " in line]


def viewer_complaints(run: Run) -> set[str]:
    """The error lines of programs that only show text, such as `cat: x: No such file`."""
    from legendary_engine.commands.program_kinds import programs_in

    lines, programs = _possible_complaints(run), programs_in(run.command)
    speakers = {*programs, "bash", "sh", "zsh", *(("fatal", "error") if "git" in programs else ())}
    found = [
        row for row in lines if ": " in row and row.split(": ")[0].rpartition("/")[2] in speakers
    ]
    # These sign no complaint, and exit with a higher status than they do for "nothing found".
    status, last = run.exit_code or 0, programs[-1]
    if last in _PARSERS and _CLOSED_PIPE != status > {"git": 127, "rg": 1}.get(last, 0):
        found += lines[-_LONGEST_COMPLAINT:]
    return set(map(str.strip, found))


def _is_unfinished(run: Run) -> bool:
    has_no_end = run.exit_code is None and (not run.output.strip() or "in background" in run.output)
    return has_no_end or run.command.rstrip().endswith("&")


def _hides_ending(run: Run) -> bool:
    """Whether no failure shows only because `head` cut it off, or `echo $?` stood in for it."""
    if "$?" in run.command.rpartition("echo ")[2]:
        last = run.output.strip().rpartition("\n")[2]
        status = last.replace("=", " ").replace(":", " ").rpartition(" ")[2]
        return status.isdigit() and bool(status.strip("0"))
    program, *options = run.command.rpartition("|")[2].split() or [""]
    if program != "head" or any(map(run.output.lower().__contains__, _SIGNS_OF_SUCCESS)):
        return False
    count = "".join(options).lstrip("-n") or "10"
    return count.isdecimal() and len(count) < 9 and run.output.count("\n") + 1 >= int(count)
