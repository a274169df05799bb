"""Decides whether a shell command failed. The hook, guard and `mine` all ask here.

The hook asks after every command, so the shell parser is imported only for a run that looks bad.
"""

from __future__ import annotations

from legendary_engine.commands.output_text import plain_text
from legendary_engine.commands.status_lines import (
    is_complaint,
    is_failure_verdict,
    is_success_verdict,
    reports_failure,
    speaker_of,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from legendary_engine.model.events import Run

_INTERRUPTED = 130
_CLOSED_PIPE = 141
_LONGEST_COMPLAINT = 5
_SIGNS_OF_SUCCESS = (" passed", " passing", "success", "\nok")
_SHELLS = ("bash", "sh", "zsh", "(eval)")
_PARSERS = ("jq", "yq", "json.tool", "awk", "gawk", "sed", "rg", "git")


def outcome(run: Run) -> Literal["failed", "passed", "unknown"]:
    """Tells how a run ended, by its exit status and, where that may be hidden, by its output.

    It is unknown if the run was interrupted or is still going, or its ending was cut off.
    """
    if run.exit_code != _INTERRUPTED and _has_failed(run):
        return "failed"
    return "unknown" if run.exit_code or _is_unfinished(run) or _is_cut_off(run) else "passed"


def may_hide_status(run: Run) -> bool:
    """Whether a program could have failed without the exit status saying so."""
    plain = run.command.strip().replace("&&\n", "").replace("\\\n", "")
    plain = plain.replace("&&", "").replace(">&", "").replace("&>", "")
    return run.exit_code is None or any(mark in plain for mark in "|;&\n")


def _has_failed(run: Run) -> bool:
    first = _signed_opening(run)
    ending = plain_text(run.output[-1000:]).rstrip().split("\n")[-2:]
    # A wrapper or script can swallow a status, so the last word counts even against status 0.
    ends_badly = any(map(is_failure_verdict, ending)) and not is_success_verdict(ending[-1])
    is_reported = ends_badly = ends_badly or _echoes_failure(run)
    if not ends_badly and (run.exit_code or may_hide_status(run)):
        is_reported = is_complaint(first) or is_complaint(ending[-1]) or reports_failure(run.output)
    if not (run.exit_code or is_reported or first):
        return False
    from legendary_engine.commands import program_kinds

    if program_kinds.only_shows_text(run.command):
        return bool(viewer_complaints(run))
    if run.exit_code == 0:
        return ends_badly or (is_reported and program_kinds.hides_status_of_work(run.command))
    found_nothing = run.exit_code == 1 and program_kinds.ends_in_search(run.command)
    return is_reported or bool(run.exit_code and not found_nothing)


def _signed_opening(run: Run) -> str:
    """The first line of a short output, if a program signed it.

    It counts whatever the status: some hosts report a failure of `find` or `grep` as status 0.
    """
    lines = plain_text(run.output[:2000]).strip().split("\n")
    is_short = len(lines) <= _LONGEST_COMPLAINT or _shows_usage(run)
    return lines[0] if is_short and speaker_of(lines[0]) else ""


def _shows_usage(run: Run) -> bool:
    return "\nusage: " in run.output[:500].lower()


def viewer_complaints(run: Run) -> set[str]:
    """The error lines of programs that only show text, such as `cat: x: No such file`."""
    from legendary_engine.commands.program_kinds import programs_in

    lines = plain_text(run.output).strip().splitlines() if run.exit_code else [_signed_opening(run)]
    programs = programs_in(run.command)
    unsigned = ("fatal", "error") if "git" in programs or _shows_usage(run) else ()
    speakers = {*programs, *_SHELLS, *unsigned}
    found = [line for line in lines if speaker_of(line) in speakers]
    # These sign no complaint, and exit with a higher status than they do for "nothing found".
    status, last = run.exit_code or 0, programs[-1]
    if last in _PARSERS and _CLOSED_PIPE != status > {"git": 127, "rg": 1}.get(last, 0):
        found += lines[-_LONGEST_COMPLAINT:]
    return set(map(str.strip, found))


def _is_unfinished(run: Run) -> bool:
    has_no_end = run.exit_code is None and (not run.output.strip() or "in background" in run.output)
    return has_no_end or run.command.rstrip().endswith("&")


def _echoes_failure(run: Run) -> bool:
    """Whether `echo $?` printed a status other than 0."""
    label, found, _ = run.command.rpartition("echo ")[2].partition("$?")
    label = label.strip("\"' ")
    lines = run.output[-500:].strip().split("\n")[-3 if label else -1 :] if found else []
    statuses = (line.removeprefix(label).strip() for line in lines if line.startswith(label))
    return any(status.isdecimal() and status.strip("0") for status in statuses)


def _is_cut_off(run: Run) -> bool:
    """Whether no failure shows only because `head` left out the end."""
    program, *options = run.command.rpartition("|")[2].split() or [""]
    if program != "head" or any(map(run.output.lower().__contains__, _SIGNS_OF_SUCCESS)):
        return False
    count = "".join(options).lstrip("-n") or "10"
    return count.isdecimal() and len(count) < 9 and run.output.count("\n") + 1 >= int(count)
