"""Tells a failure from a mention of one, by the command, its exit status and the line."""

from legendary_engine.base.word_sets import word_set
from legendary_engine.commands import program_kinds
from legendary_engine.commands.outcome import may_hide_status, outcome, viewer_complaints
from legendary_engine.commands.shell_syntax import Pipeline, pipelines
from legendary_engine.commands.status_lines import is_failure_line, is_success_verdict, reports_pass
from legendary_engine.model.events import Run
from legendary_engine.triggers import prefixes, token_shapes
from legendary_engine.triggers.common_words import LEVELS, SEVERE_LEVELS
from legendary_engine.triggers.line_tokens import Token
from legendary_engine.triggers.output_views import OutputView
from legendary_engine.triggers.signatures import TriggerLine

OWN_TEXT = "this is the store's own text"
ONLY_SHOWN = "the command only shows text"
PASSED = "the line reports a test that did not fail"
SOURCE = "the line is source code or a comment"
MILDER = "the line is a warning or a note, and the trigger is an error"
QUOTED = "the line only quotes the failure"
LOGGED = "the error was logged by a run that went on to pass"
SUCCEEDED = "nothing says that the command failed"

_STORE = ".legendary/memories"
_LONGEST_FRONT_MATTER = 60
_ENDING = 20
_WARNINGS = word_set("warning warn notice note hint help")
_LONE_COMPLAINTS = word_set("killed aborted terminated oomkilled deadlock segfault unauthorized")
_COMPLAINT_STARTS = word_set("cannot could unable failed unknown undefined invalid missing")
_LOG_FIELDS = word_set("msg message error err reason detail")
_CODE_STARTS = (
    "# ", "// ", "/* ", "raise ", "throw ", "except ", "catch ", "} catch", "rescue ", '"""',
    "with pytest.raises", "with self.assertRaises", "print(", "console.log(",
)  # fmt: skip


class MentionFilter:
    """Decides for each matching line of one run whether it is a failure or only mentions one."""

    def __init__(self, run: Run, plain: OutputView) -> None:
        self.run = run
        found = pipelines(run.command)
        stages = [stage for pipeline in found for stage in pipeline]
        self.only_shows = program_kinds.only_shows_text(run.command)
        ours = [stage for stage in stages if program_kinds.is_ours(stage)]
        self.runs_ours = bool(ours)
        self.prints_store = any(
            self.only_shows or program_kinds.quotes_memories(each) for each in ours
        )
        self.prints_store |= any(
            _STORE in word.replace("\\", "/")
            and (program_kinds.reads_text(stage) or not run.exit_code)
            for stage in stages
            for word in (*stage.words, stage.stdin)
        )
        self.memory_lines = _memory_lines(plain, to_the_end=not run.exit_code)
        self.complaints = viewer_complaints(run) if self.only_shows else set()
        self.shows_files = self.runs_ours or _shows_files(found)
        ending = zip(plain.numbers[-_ENDING:], plain.rows[-_ENDING:], strict=True)
        passes = (
            [] if run.exit_code else [number for number, row in ending if is_success_verdict(row)]
        )
        self.last_success = max(passes, default=0)
        self._failed = True if run.exit_code or not run.command else None

    @property
    def failed(self) -> bool:
        if self._failed is None:
            self._failed = outcome(self.run.replace(exit_code=None)) == "failed"
        return self._failed

    def hold_back(self, phrase: TriggerLine, view: OutputView, row: int) -> str:
        """Why a match on this row is only a mention; empty if it is a failure."""
        line = view.rows[row].strip()
        is_stored = view.numbers[row] in self.memory_lines or _STORE in line.replace("\\", "/")
        if self.prints_store or is_stored or (self.runs_ours and "mem-" in line):
            return OWN_TEXT
        if self.only_shows:
            return "" if line in self.complaints else ONLY_SHOWN
        if reports_pass(line) and not reports_pass(phrase.line):
            return PASSED
        if _is_source(line, phrase):
            return SOURCE
        if _is_milder(phrase, view.tokens(row)):
            return MILDER
        if (self.run.exit_code or not self.run.command) and not self.shows_files:
            return ""
        doubt = self._judge_line_alone(phrase, view.rows[row], view.tokens(row))
        is_logged = view.numbers[row] < self.last_success and is_failure_line(line)
        return doubt or (LOGGED if is_logged and not self.failed else "")

    def _judge_line_alone(self, phrase: TriggerLine, line: str, tokens: list[Token]) -> str:
        """Judges a line by its own text, where the exit status does not show that it failed."""
        run = self.run
        if self.shows_files and run.exit_code == 0 and not may_hide_status(run):
            return ONLY_SHOWN
        # Tools list the details of a failure under it, indented.
        is_detail = line.startswith("  ") and not self.shows_files and self.failed
        if not is_detail and _is_quotation(" ".join(line.casefold().split()), phrase):
            return QUOTED
        if is_failure_line(line):
            return ""
        if not run.exit_code and phrase.text in run.command.casefold():
            return QUOTED
        if _is_reported(phrase, tokens) or (self.failed and not self.shows_files):
            return ""
        is_piped_work = not self.shows_files and may_hide_status(run)
        if is_piped_work and " " in phrase.text and _is_complaint(tokens):
            return ""
        return QUOTED if self.failed else SUCCEEDED


def _shows_files(found: list[Pipeline]) -> bool:
    """Whether files are shown beside the work. Logs do not count: they hold the work's output."""
    written = {path for stages in found for stage in stages for path in stage.writes}
    return any(
        program_kinds.reads_text(stages[0])
        and all(map(program_kinds.shows_text, stages))
        and not stages[-1].writes
        and not any(word in written or word.endswith((".log", ".out")) for word in stages[0].words)
        for stages in found
    )


def _memory_lines(view: OutputView, *, to_the_end: bool) -> set[int]:
    """The numbers of the lines that belong to a memory, however it came to be printed."""
    found: set[int] = set()
    for start in (view.rows_with("triggers:") + view.rows_with('"triggers":'))[:200]:
        first = max(0, start - _LONGEST_FRONT_MATTER)
        above = " ".join(map(view.folded, range(first, start + 1))).replace('"', "")
        if not any(sign in above for sign in ("type: episode", "type:episode", _STORE)):
            continue
        if to_the_end:
            return set(view.numbers[first:])
        end = start + 1
        while end < min(len(view.rows), start + 50) and _is_list_item(view.folded(end)):
            end += 1
        found.update(view.numbers[start:end])
    return found


def _is_list_item(line: str) -> bool:
    return "- " in line[:12] or line.startswith('"')


def _is_source(line: str, phrase: TriggerLine) -> bool:
    """Whether the line is code that a traceback or compiler quotes around another failure."""
    number, bar, code = line.lstrip("> ").partition(" | ")
    code = (code if bar and number.strip().isdigit() else line).lstrip("> ")
    if code.startswith("# ") and (line.startswith("#     ") or is_failure_line(code[2:])):
        return False  # TAP puts diagnostics in comments
    start = next((start for start in _CODE_STARTS if code.startswith(start)), "")
    is_message = " " in phrase.text
    return bool(start) and is_message and not phrase.line.lstrip("> ").startswith(start)


def _is_milder(phrase: TriggerLine, tokens: list[Token]) -> bool:
    if not any(token.text in SEVERE_LEVELS and token.text != "e" for token in phrase.prefix):
        return False
    levels = {token.text for token in tokens[:12] if token.text in LEVELS}
    return bool(levels) and levels <= _WARNINGS


def _is_quotation(line: str, phrase: TriggerLine) -> bool:
    """Whether the line is from a diff, list, heading, commit, document or code span."""
    if line.startswith(("+", "- ", "* ", "## ")) and not phrase.text.startswith(line[0]):
        return True
    if _is_commit_subject(line):
        return True
    source, _, rest = line.partition(":")
    if " " not in source and token_shapes.suffix(source) in ("md", "rst", "adoc"):
        return not rest.lstrip("0123456789:").startswith((" error", " md0"))
    before, found, _ = line.partition(phrase.text)
    return bool(found) and before.endswith("`") and before.count("`") % 2 == 1


def _is_commit_subject(line: str) -> bool:
    """`[main 1a2b3c4] Fix it`, `HEAD is now at 1a2b3c4 Fix it` or `1a2b3c4 Fix it`."""
    if line.startswith("["):
        name = line.partition("] ")[0].partition(" ")[2].rpartition(" ")[2]
    else:
        name = line.removeprefix("head is now at ").partition(" ")[0]
    return 6 < len(name) < 13 and not name.strip("0123456789abcdef") and not name.isdigit()


def _is_complaint(tokens: list[Token]) -> bool:
    """Whether the line is a diagnostic as a whole, wherever in it the trigger's text stands."""
    start = prefixes.prefix_length(tokens)
    return (
        any(prefixes.is_location(tokens, at) for at in range(start))
        or any(token.text in _COMPLAINT_STARTS for token in tokens[start : start + 1])
        or any(
            token_shapes.is_exception_type(t.raw) and t.after[:1] in (":", ")") for t in tokens[:8]
        )
    )


def _is_reported(phrase: TriggerLine, tokens: list[Token]) -> bool:
    """Whether the line states the phrase as a program would, rather than in passing."""
    if len(phrase.rules) == 1 and " " not in phrase.text:
        name = phrase.rules[0].token.raw
        is_error = token_shapes.is_code(name) or token_shapes.is_exception_type(name)
        if not is_error and phrase.text not in _LONE_COMPLAINTS:
            return False
    start = prefixes.prefix_length(tokens)
    if any(
        token.text in SEVERE_LEVELS or token.text.startswith("warn") for token in tokens[:start]
    ):
        return True
    wanted = [rule.token.text for rule in phrase.label + phrase.rules[:2]]
    first = next((at for at, token in enumerate(tokens) if token.text in wanted), 0)
    if first <= start:
        return True
    if tokens[first].opens_quote:
        return any(token.text in _LOG_FIELDS for token in tokens[max(0, first - 2) : first])
    return ":" in tokens[first].before or "|" in tokens[first - 1].text
