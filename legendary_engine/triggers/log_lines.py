"""Reduces a failing command's output to its own messages, without loggers' and CI's wrapping."""

import re
from dataclasses import dataclass

from legendary_engine.commands.output_text import without_runner_prefix
from legendary_engine.triggers.output_views import output_views

_LONGEST_LINE = 600
_LINES_AT_EACH_END = 3000

TIME = r"\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]?"
_LOG_PREFIX = re.compile(
    rf"^(?:[A-Za-z][\w.-]* +\|(?: |$)|{TIME}(?: |$)|#\d+ \d+\.\d+ |\d+>(?: |$)"
    r"|##\[(?:error|group)\]|::error[^:]*::)+"
)
_GUTTER = re.compile(
    r"^(?:E  +|\s+\| (?=\w+(?:Error|Exception))|\s*[│┃╰├×✖✗✘⨯●❯❌][─▶>]* |remote: |#  +)"
)
_STEP_FAILED = re.compile(
    r'The command ".*" (?:exited with [1-9]|failed and exited)|" exited with [1-9]'
    r"|Process completed with exit code [1-9]|ERROR: Job failed|Exited with code exit status [1-9]"
)
"""A CI service's last word on a step. What follows is other steps, and tidying up."""
_STEP_PASSED = re.compile(r'The command ".*" exited with 0')
_RECORD = re.compile(r'^\{"|=> \{"|(?:^| )(?:level|lvl)=\w+ ')
_JSON_TAIL = re.compile(r'"(?:\s*\}+|, ?"\w+":.*)$')
_FIELDS = tuple(
    re.compile(rf'(?<!\w)(?:{names})(?:": ?|=)"((?:[^"\\]|\\.)+)"')
    for names in ("error|err|exception|cause|reason|stderr|output", "msg|message|detail|log")
)
"""The fields of a structured log's record that hold its message. The first says why."""
_SEVERE_RECORD = re.compile(
    r'(?i:\b(?:err|error|fatal|failed|critical|panic)\b(?!": ?(?:null|false)))'
)
_QUIET_RECORD = re.compile(r'(?i:\b(?:level|lvl|severity)(?:": ?"|=)(?:info|debug|trace)\b)')


@dataclass(frozen=True)
class LogLine:
    text: str
    """The line without prefixes or indentation."""
    raw: str
    """The same with its indentation."""
    prefix: str = ""
    """Which of a runner's tasks printed it."""

    @property
    def message(self) -> str:
        """The text without the marks that a tool draws in the margin."""
        return _GUTTER.sub("", self.raw, count=1).strip()


def log_lines(output: str) -> list[LogLine]:
    """Splits an output into lines, with the text inside JSON logs in place of the logs."""
    plain, *others = output_views(output)
    escaped: dict[int, list[str]] = {}
    for view in others:
        if view.undone == "JSON escapes":
            for number, row in zip(view.numbers, view.rows, strict=True):
                escaped.setdefault(number, []).append(_JSON_TAIL.sub("", row))
    lines: list[LogLine] = []
    for number, whole in zip(plain.numbers, plain.rows, strict=True):
        whole = whole[:_LONGEST_LINE].rstrip() + " "
        row = without_runner_prefix(whole)
        prefix = re.sub(r"\d", "", whole[: len(whole) - len(row)])
        row = without_runner_prefix(_LOG_PREFIX.sub("", row, count=1)).rstrip()
        if _STEP_FAILED.match(row) and lines:
            echoes = (at for at, line in enumerate(lines) if line.raw[:2] + line.prefix == "$ ")
            del lines[: max(echoes, default=0)]
            break
        if _STEP_PASSED.match(row):
            lines.clear()
        rows = [row]
        if _RECORD.search(row):
            if number in escaped and ("\\n" in row or not _record_message(row)):
                rows = escaped.pop(number)
            elif _QUIET_RECORD.search(row):
                rows = []
            else:
                rows = _record_message(row) or ([] if row.startswith("{") else [row])
        lines += [LogLine(r[:_LONGEST_LINE].strip(), r[:_LONGEST_LINE], prefix) for r in rows]
    del lines[_LINES_AT_EACH_END:-_LINES_AT_EACH_END]
    return lines


def _record_message(row: str) -> list[str]:
    """What a structured log's record says, under a heading if it reports an error."""
    found = next(filter(None, (field.search(row) for field in _FIELDS)), None)
    if found is None:
        return []
    heading = ["error:"] if _SEVERE_RECORD.search(row) else []
    return [*heading, re.sub(r'\\(["\\/])', r"\1", found[1])]
