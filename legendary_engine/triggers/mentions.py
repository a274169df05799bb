"""Tells a failure from a mention of one, by the command, its exit status and the line."""

from __future__ import annotations

from legendary_engine.shell.syntax import pipelines
from legendary_engine.triggers import commands
from legendary_engine.triggers.vocabulary import MILD_LEVELS, SEVERE_LEVELS, word_set
from legendary_engine.triggers.words import bounded, split_words, without_colour

TYPE_CHECKING = False
if TYPE_CHECKING:
    from legendary_engine.events import Run
    from legendary_engine.triggers.pages import Page
    from legendary_engine.triggers.signatures import Phrase

OWN_TEXT = "this is the store's own text"
ONLY_SHOWN = "the command only shows text"
PASSED = "the line reports a test that did not fail"
SOURCE = "the line is source code or a comment"
MILDER = "the line is a warning or a note, and the trigger is an error"
SUCCEEDED = "the command succeeded, and the line reports no failure"
QUOTED = "the command succeeded, and the line only quotes the failure"

_FAILURE_STARTS = (
    "error:", "error[", "error ts", "fatal:", "fatal error", "panic:", "traceback (most",
    "exception in thread", "--- fail", "not ok ", "npm err", "build failed", "build failure",
    "segmentation fault", "caused by:", "cmake error", "parse error", "runtime error", "✖ ", "✕ ",
)  # fmt: skip
_FAILURE_PHRASES = (
    ": error:", ": error ", ": fatal", "): error", " - error ts", ": *** ", " panicked at ",
    "command not found", ": not found", "no such file or directory", ": permission denied",
    "undefined reference to", "(core dumped)", "test result: failed", "[error]",
)  # fmt: skip
_FAILURE_COUNTS = word_set("failed failing failure failures error errors")
_TROUBLE = frozenset(
    word.encode()
    for word in SEVERE_LEVELS
    | word_set("""
        errors exception warning warn deprecated cannot can could couldn unable not no denied
        refused rejected invalid missing unexpected undefined unknown timeout timed exceeded locked
        killed aborted fault deadlock conflict unauthorized forbidden violates already too
    """)
)
_PASS_STARTS = ("✓", "✔", "√", "ok ", "PASS ", "PASSED ", "--- PASS", "--- SKIP", "=== ", "XFAIL ",
                "SKIPPED ", "# Subtest:", "(pass)")  # fmt: skip
_PASS_MARKS = (" PASSED", " SKIPPED", " XFAIL", " ... ok", " ... skipped", " ... ignored")
_CODE_STARTS = (
    "# ", "// ", "/* ", "raise ", "throw ", "except ", "catch ", "} catch", "rescue ",
    "with pytest.raises", "with self.assertRaises", "print(", "console.log(",
)  # fmt: skip


def only_shows_text(run: Run) -> bool:
    """Whether every program in the command merely displays text, as `cat` and `git log` do."""
    found = pipelines(run.command)
    return bool(found) and all(
        commands.is_ours(stages[-1]) or all(map(commands.shows_text, stages)) for stages in found
    )


def looks_failed(run: Run) -> bool:
    """A non-zero exit, or a failure in the output that the exit status could not have shown."""
    if only_shows_text(run):
        names = _program_names(run)
        lines = without_colour(bounded(run.output)).splitlines()
        lines = lines if run.exit_code else lines[:1]
        return any(_is_own_complaint(line, names) for line in lines)
    if run.exit_code:
        found = pipelines(run.command)
        last = commands.unwrapped(found[-1][-1]) if found else []
        found_nothing = run.exit_code == 1 and bool(last) and last[0].endswith(("grep", "rg"))
        return not found_nothing or reports_failure(run.output)
    return (run.exit_code is None or _may_hide_status(run.command)) and reports_failure(run.output)


def reports_failure(output: str) -> bool:
    return any(map(_is_failure_line, without_colour(bounded(output)).splitlines()))


def _may_hide_status(command: str) -> bool:
    plain = command.strip().replace("&&", "").replace(">&", "").replace("&>", "")
    return any(mark in plain for mark in "|;&\n")


def _is_failure_line(line: str) -> bool:
    line = line.strip()[:500]
    text = line.lower()
    if _reports_pass(line) or "(0 errors" in text or "warning:" in text:
        return False
    if line.startswith(("E  ", "FAIL", "ERROR ")) or text.startswith(_FAILURE_STARTS):
        return True
    if any(phrase in text for phrase in _FAILURE_PHRASES) or " FAILED" in line:
        return True
    if line.partition(":")[0].partition(" ")[0].endswith(("Error", "Exception")) and ":" in line:
        return True
    parts = text.replace(",", " ").replace(".", " ").replace(";", " ").split()
    return any(
        parts[at] in _FAILURE_COUNTS and parts[at - 1].isdigit() and parts[at - 1].strip("0")
        for at in range(1, len(parts))
    )


def _reports_pass(line: str) -> bool:
    starts = line.startswith(_PASS_STARTS) and not line.endswith("=")
    return starts or any(mark in line for mark in _PASS_MARKS)


def _program_names(run: Run) -> set[str]:
    stages = [stage for pipeline in pipelines(run.command) for stage in pipeline]
    return {name for stage in stages for name in commands.unwrapped(stage)[:1]}


def _is_own_complaint(line: str, programs: set[str]) -> bool:
    """`cat: x: No such file` comes from `cat`, not from a file."""
    speaker, colon, _ = line.partition(": ")
    speaker = speaker.rpartition("/")[2]
    if speaker in ("fatal", "error"):
        return "git" in programs
    return bool(colon) and (speaker in programs or speaker in ("bash", "sh", "zsh"))


class Judge:
    """Decides for each matching line of one run."""

    def __init__(self, run: Run, plain: Page) -> None:
        self.run = run
        stages = [stage for pipeline in pipelines(run.command) for stage in pipeline]
        self.ours = any(commands.is_ours(each) or commands.reads_store(each) for each in stages)
        self.only_shows = only_shows_text(run)
        self.programs = _program_names(run)
        self.store_lines = _store_lines(plain, to_the_end=not run.exit_code)
        self._failed: bool | None = None

    @property
    def failed(self) -> bool:
        if self._failed is None:
            self._failed = looks_failed(self.run)
        return self._failed

    def objection(self, phrase: Phrase, page: Page, row: int) -> str:
        """Why a match on this row is only a mention; empty if it is a failure."""
        line = page.rows[row].strip()
        if self.ours or page.numbers[row] in self.store_lines or _is_store_line(line):
            return OWN_TEXT
        if self.only_shows:
            complains = _is_own_complaint(page.rows[row], self.programs)
            alone = self.run.exit_code or (page.numbers[row] == 1 and page.numbers[-1] < 6)
            return "" if complains and alone else ONLY_SHOWN
        if _reports_pass(line) and not _reports_pass(phrase.text):
            return PASSED
        if _is_source(line, phrase):
            return SOURCE
        if _is_milder(phrase, page, row):
            return MILDER
        if self.run.exit_code or not self.run.command:
            return ""
        return self._objection_to_success(phrase, line)

    def _objection_to_success(self, phrase: Phrase, line: str) -> str:
        """The exit status was 0 or is unknown, so the text has to make the case."""
        folded = " ".join(line.casefold().split())
        if _is_quotation(folded, phrase):
            return QUOTED
        if phrase.text in self.run.command.casefold() and not _is_failure_line(line):
            return QUOTED
        if _is_failure_line(line) or (" " in phrase.text and _TROUBLE & split_words(line)):
            return ""
        is_message = " " in phrase.text and (
            self.run.exit_code is None or _may_hide_status(self.run.command)
        )
        return "" if is_message or self.failed else SUCCEEDED


def _is_store_line(line: str) -> bool:
    return ".legendary/memories/" in line.replace("\\", "/") or '"triggers":' in line


def _store_lines(page: Page, *, to_the_end: bool) -> set[int]:
    """The numbers of the lines that belong to a memory file, however it came to be printed."""
    found: set[int] = set()
    for start in page.rows_with("triggers:")[:200]:
        if not page.folded(start).lstrip("+-0123456789 ").startswith("triggers:"):
            continue
        above = " ".join(page.folded(row) for row in range(max(0, start - 60), start))
        if "type: episode" not in above and ".legendary/" not in above:
            continue
        if to_the_end:
            return set(page.numbers[max(0, start - 60) :])
        end = start + 1
        while end < min(len(page.rows), start + 50) and "- " in page.rows[end][:12]:
            end += 1
        found.update(page.numbers[start:end])
    return found


def _is_source(line: str, phrase: Phrase) -> bool:
    """Tracebacks and compilers quote the code around a failure, other errors' messages included."""
    number, bar, code = line.lstrip("> ").partition(" | ")
    code = (code if bar and number.strip().isdigit() else line).lstrip("> ")
    if code.startswith("# ") and _is_failure_line(code[2:]):
        return False  # TAP puts diagnostics in comments
    start = next((start for start in _CODE_STARTS if code.startswith(start)), "")
    return bool(start) and start.strip().lower() not in phrase.text


def _is_milder(phrase: Phrase, page: Page, row: int) -> bool:
    if not any(token.text in SEVERE_LEVELS - {"e"} for token in phrase.lead):
        return False
    levels = (t.text for t in page.tokens(row)[:12] if t.text in SEVERE_LEVELS | MILD_LEVELS)
    found = set(levels)
    return bool(found) and found <= MILD_LEVELS - {"info", "debug", "trace"}


def _is_quotation(line: str, phrase: Phrase) -> bool:
    """Whether the line is prose, a diff, a commit's subject or a search result."""
    if line.startswith(("+", "- ", "* ", "> ", "#")) and not line[1:2].isdigit():
        return not phrase.text.startswith(line[0]) and not line.startswith(("> assert", "##["))
    first = line.partition(":")[0]
    if first.endswith((".md", ".rst", ".txt")) and " " not in first and "error" not in line[:60]:
        return True
    before, found, _ = line.partition(phrase.text)
    if not found:
        return False
    is_commit = before.startswith("[") and "] " in before and " fix" in before
    return is_commit or (before.endswith("`") and before.count("`") % 2 == 1)
