"""Whether a command as a whole failed, or only showed text. `judge` rules on single lines."""

from __future__ import annotations

from legendary_engine.commands import program_kinds as commands
from legendary_engine.commands.shell_syntax import pipelines
from legendary_engine.triggers.common_words import word_set
from legendary_engine.triggers.output_words import bounded, without_colour

TYPE_CHECKING = False
if TYPE_CHECKING:
    from legendary_engine.commands.shell_syntax import Pipeline
    from legendary_engine.model.events import Run

_FAILURE_STARTS = (
    "error:", "error[", "error [", "error ts", "fatal:", "fatal error", "panic:", "traceback (most",
    "exception in thread", "--- fail", "not ok ", "npm err", "build failed", "build failure",
    "caused by:", "cmake error", "parse error", "runtime error", "✕ ",
    "! [rejected", "unhandled exception", "uncaught ", "curl: (",
)  # fmt: skip
_FAILURE_PHRASES = (
    ": error:", ": error ", ": fatal", " - error ts", ": *** ", " panicked at ", "==error:",
    "command not found", ": not found", ": no such file or directory", ": permission denied",
    "undefined reference to", "(core dumped)", "test result: failed", "[error]", "  error  ",
    "segmentation fault", "[emerg]",
)  # fmt: skip
_FAILURE_COUNTS = word_set("failed failing failure failures error errors")
_DENIALS = word_set("no none nothing zero if when")
_PASS_STARTS = (
    "✓", "✔", "√", "ok ", "PASS ", "PASSED ", "--- PASS", "--- SKIP", "=== RUN", "=== PAUSE",
    "=== CONT", "XFAIL ", "SKIPPED ", "# Subtest:", "(pass)",
)  # fmt: skip
_PASS_MARKS = (" PASSED", " SKIPPED", " XFAIL", " ... ok", " ... skipped", " ... ignored")
_PARSERS = word_set("jq yq json.tool awk gawk sed rg")
_SEARCHES = word_set("grep egrep fgrep zgrep rg ag ack ugrep")
_LONGEST_COMPLAINT = 5


def only_shows_text(run: Run) -> bool:
    """Whether every program in the command merely displays text, as `cat` and `git log` do."""
    return all_show_text(pipelines(run.command))


def all_show_text(found: list[Pipeline]) -> bool:
    return bool(found) and all(
        commands.is_ours(stages[-1]) or all(map(commands.shows_text, stages)) for stages in found
    )


def looks_failed(run: Run) -> bool:
    """A non-zero exit, or a failure in the output that the exit status could not have shown."""
    found = pipelines(run.command)
    if all_show_text(found):
        return bool(own_complaints(run, found))
    if run.exit_code:
        searched = bool(found) and commands.unwrapped(found[-1][-1])[0] in _SEARCHES
        return not (searched and run.exit_code == 1) or reports_failure(run.output)
    return may_hide_status(run) and reports_failure(run.output)


def may_hide_status(run: Run) -> bool:
    """Whether a program could have failed without the command saying so."""
    plain = run.command.strip().replace("&&\n", "").replace("\\\n", "")
    plain = plain.replace("&&", "").replace(">&", "").replace("&>", "")
    return run.exit_code is None or any(mark in plain for mark in "|;&\n")


def own_complaints(run: Run, found: list[Pipeline]) -> set[str]:
    """The lines in which programs that show text speak for themselves: `cat: x: No such file`."""
    lines = without_colour(bounded(run.output)).strip().splitlines()
    if not run.exit_code:
        lines = lines[:1] if may_hide_status(run) and len(lines) <= _LONGEST_COMPLAINT else []
    programs = [commands.unwrapped(stage)[0] for stages in found for stage in stages]
    speakers = {*programs, "bash", "sh", "zsh", *(("fatal", "error") if "git" in programs else ())}
    signed = {
        line.strip()
        for line in lines
        if ": " in line and line.partition(": ")[0].rpartition("/")[2] in speakers
    }
    status = run.exit_code or 0
    died = status > 127 if programs[-1] == "git" else status > (programs[-1] == "rg")
    if died and status != 141 and programs[-1] in _PARSERS | {"git"}:  # 141 is a closed pipe
        signed.update(line.strip() for line in lines[-_LONGEST_COMPLAINT:])
    return signed


def reports_failure(output: str) -> bool:
    return any(map(is_failure_line, without_colour(bounded(output)).splitlines()))


def is_failure_line(line: str) -> bool:
    line = line.strip()[:500]
    text = line.lower()
    if len(text) < 4 or reports_pass(line) or "warning:" in text:
        return False
    if line.startswith(("E  ", "FAIL", "ERROR ")) or text.startswith(_FAILURE_STARTS):
        return True
    if any(map(text.__contains__, _FAILURE_PHRASES)) or " FAILED" in line or " ERROR: " in line:
        return True
    if any(word.endswith(("Error:", "Exception:")) for word in line.split(None, 2)[:2]):
        return True
    if line.endswith(("Error)", "Exception)")):
        return True
    if "fail" not in text and "error" not in text:
        return False
    parts = text.translate({ord(mark): " " for mark in ",.;()"}).split()
    if (
        len(parts) > 2
        and parts[-1] == "failed"
        and (parts[0] + parts[-2]).replace(":", "").isalpha()
    ):
        return parts[-3] != "0" and _DENIALS.isdisjoint(parts)
    return any(
        parts[at] in _FAILURE_COUNTS and parts[at - 1].isdigit() and parts[at - 1].strip("0")
        for at in range(1, len(parts))
    )


def reports_pass(line: str) -> bool:
    return line.startswith(_PASS_STARTS) or any(map(line.__contains__, _PASS_MARKS))
