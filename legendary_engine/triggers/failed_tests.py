"""Finds the failing tests in an output, and which lines belong to a failing or a passing test."""

import re
from collections import defaultdict
from collections.abc import Iterator

from legendary_engine.commands import status_lines
from legendary_engine.triggers.log_lines import LogLine

_LONGEST_REPORT = 200
_LONGEST_REPORT_ABOVE = 40
_TALLY_LINES = 5
DURATION = re.compile(r" [\[(][\d.]+ ?m?s(?:ec|econds)?[\])]\.?$| \d+ms$")

_HEADERS = tuple(
    re.compile(pattern)
    for pattern in (
        r"--- FAIL: (\S+)",
        r"_{3,} (?:ERROR at \w+ of )?(?!ERROR collecting|summary)(\S.*?) _{3,}$",
        r"(?:FAIL|ERROR): ([\w.]+(?: \([\w.]+\))?)(?<=[\w)])(?: [(\[].*)?$",
        r"(?:FAIL|ERROR) in \((\S+)\)",
        r"(?:\d+\) )?(?:Failure|Error):()$",
        r"\d+\)(?: (\S.*?):?|())$",
        r"not ok(?: \d+)?(?: -)? (?!.*# (?:TODO|SKIP))(.*)",
        r"(?:\[ERROR\] )?(?!Tests run)(\S+)(?: --)? +Time elapsed: .*<<< (?:FAILURE|ERROR)!",
        r"● (?!Console$)(\S.*)",
        r"FAIL +(\S+ > .*)",
        r"---- (\S+) stdout ----",
        r"(?:- )?(\S.*?) \*\*\* FAILED \*\*\*",
        r"(?!> Task|BUILD|Build)(\S+ [>(].*?|.*\) \S.*?) FAILED$",
        r"(?!Test suite)(\S.*?): +FAIL(?: \(.*\))?$",
        r"(?:Failed|X) (\S+) \[[^\]]*s\]$",
        r"# +Failed test '(.*)'",
        r"(\S+) failed on line \d+$",
        r"(?:Failure|Error) (?:→|->) (.*)",
    )
)
"""Lines that name a failing test, with its report below."""
_TICKED = re.compile(r"[✕✗✖𐄂] (?!\d+ (?:problem|test|error)|failing tests)(\S.*)")
"""A failing test in a list of all tests. Only lines indented below it are its report."""
_FAILING = re.compile(r"\d+ failing$")
"""The full reports follow this, and any numbered test above was only an entry in a list."""
_FOOTER = re.compile(r"(?:\(fail\)|\[  FAILED  \]) (?!\d+ tests?,)(.*)|Test Case '(.*)' failed")
"""Lines that name a failing test, with its report above."""
_LISTED = re.compile(
    r"(?:FAILED|ERROR) (\S+::.*?)(?: - .*)?$|test (\S+) \.\.\. FAILED|(\w+#\w+)(?: \[.*\])?:$"
)
_START = re.compile(
    r"=== (?:RUN|CONT|NAME) |\[ RUN +\]|-+ Captured |={3,} .* ={3,}$|FAIL(?:\t|$|URES?[:!])"
    r"|Ran \d+ |Tests(?: run)?: |\d+ (?:test|run|example|spec)s?\b|Failed examples:"
    r"|npm ERR|npm error"
)
"""Lines that end a report, because something else starts."""
_THROWN = re.compile(r"(?:error|\w*Error):")


class TestReports:
    """Divides an output's lines at the places where a runner names a test or gives a verdict."""

    __test__ = False

    def __init__(self, lines: list[LogLine]) -> None:
        self._lines = lines
        self.names: list[str] = []
        self.name_lines: list[int] = []
        self.failing: dict[int, int] = {}
        """For each line in a failing test's report, where that report starts."""
        self.passing: set[int] = set()
        """The lines that a test logged before it passed."""
        self.excused: set[int] = set()
        """The lines of a run that then said that all went well."""
        streams = defaultdict(list)
        for at, line in enumerate(lines):
            streams[line.prefix].append((at, line.text))
        for stream in streams.values():  # tasks that run in parallel mix their lines
            self._divide(stream)
        self.names = list(dict.fromkeys(self.names))

    def _divide(self, stream: list[tuple[int, str]]) -> None:
        section: list[tuple[int, str]] = []
        run: list[int] = []
        opener, has_failure = "", False
        verdicts = {at for at, text in stream if status_lines.is_failure_verdict(text)}
        for index, (at, text) in enumerate([*stream, (-1, "FAIL")]):
            kind = self._kind(at, text)
            has_failure |= kind in ("header", "footer") or at in verdicts
            run.append(at)
            if _FAILING.match(text):
                self.failing = {}
            if not kind:
                section += [(at, text)] if text else []
                continue
            if opener == "header":
                self._add_report(section[:_LONGEST_REPORT])
            elif kind == "footer" or (opener == "start" and text.startswith("--- FAIL")):
                self._add_report(list(_report_above(section)))
            elif kind == "pass" and verdicts.isdisjoint(dict(section)):
                self.passing.update(dict(section))
            # `8 pass` is no success if `2 fail` follows.
            if kind == "success" and verdicts.isdisjoint(
                dict(stream[index : index + _TALLY_LINES])
            ):
                self.excused.update(() if has_failure else run)
                run, has_failure = [], False
            section, opener = [], kind

    def _add_report(self, section: list[tuple[int, str]]) -> None:
        if any(text.startswith("E  ") for _, text in section):  # pytest also quotes the test
            section = [(at, text) for at, text in section if text.startswith(("E  ", ">"))]
        self.failing.update((at, section[0][0]) for at, _ in section)

    def _is_indented_below(self, at: int) -> bool:
        rows = [line.raw for line in self._lines[at : at + 3] if line.text]
        own, *below = (len(row) - len(row.lstrip()) for row in rows)
        return bool(below) and below[0] > own

    def _kind(self, at: int, text: str) -> str:
        header = next(filter(None, (pattern.match(text) for pattern in _HEADERS)), None)
        named = header or _FOOTER.match(text) or _TICKED.match(text) or _LISTED.match(text)
        if named and (name := "".join(named.groups(""))):
            self.names.append(DURATION.sub("", name))
            self.name_lines.append(at)
        if header or _FOOTER.match(text):
            return "header" if header else "footer"
        if _TICKED.match(text):
            return "header" if self._is_indented_below(at) else "start"
        if _START.match(text):
            return "start"
        if status_lines.is_success_verdict(text):
            return "success"
        return "pass" if status_lines.reports_pass(text) else ""


def _report_above(section: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """The lines from the last thrown error on. Those before it may be other tests' logs."""
    section = section[-_LONGEST_REPORT:]
    thrown = [index for index, (_, text) in enumerate(section) if _THROWN.match(text)]
    is_verbose = any("_test." in text.partition(": ")[0] for _, text in section)
    yield from section[0 if is_verbose else thrown[-1] if thrown else -_LONGEST_REPORT_ABOVE :]
