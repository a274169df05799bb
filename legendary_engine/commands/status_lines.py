"""Recognises the lines in which tools say that something failed, or that all went well."""

from legendary_engine.commands.output_text import plain_text, without_runner_prefix

_VERDICT_STARTS = (
    "FAIL", "--- FAIL", "(fail)", "not ok ", "✕ ", "E  ", "npm ERR", "npm error", "BUILD FAIL",
    "Build FAILED", "[  FAILED  ]", "CONFLICT (", "! [rejected", "! [remote rejected",
)  # fmt: skip
_ERROR_STARTS = (
    "error:", "error[", "error [", "error ts", "fatal:", "fatal error", "panic:", "traceback (most",
    "exception in thread", "build failed", "build failure", "caused by:", "cmake error",
    "parse error", "runtime error", "unhandled exception", "uncaught ", "curl: (", "elifecycle",
    "failed to ", "unable to ", "could not ", "cannot ", "unknown command", "unknown flag",
    "unknown option", "unknown shorthand", "unrecognized ", "invalid option", "exit status ",
    "rake aborted", "can't ", "stack traceback:", "** (", "err_", "× ", "✘ ", "❌ ",
    "错误", "錯誤", "エラー", "오류", "ошибка",
    "fehler:", "erreur :", "erreur:", "erro:", "errore:",
)  # fmt: skip
_ERROR_PHRASES = (
    ": error:", ": error ", ": fatal", " - error ts", ": *** ", " panicked at ", "==error:",
    "command not found", ": not found", ": no such file or directory", ": permission denied",
    "undefined reference to", "(core dumped)", "[error]", "  error  ", "segmentation fault",
    "[emerg]", ": no matches found", "is not recognized as", "fatal error: ", "exited with code",
    "failed with exit", ": 错误", ": エラー", ": ошибка", ": fehler", ": erreur",
)  # fmt: skip
_COMPLAINTS = (
    "no such", "no matches", "cannot", "can't", "requires", "unable to", "failed",
    "invalid", "illegal", "unknown", "unrecognized", "unexpected", "denied", "refused", "bad ",
    "parse error", "syntax error", "is a directory", " not ", "unbound", "read-only", "missing",
)  # fmt: skip
_TASK_ENDINGS = (" exited with code", " task failed", " failed with exit", ": *** ")
_LEVELS = ("warning", "warn", "note", "info", "debug", "hint", "help")
_BAD_COUNTS = ("fail", "failed", "failing", "failure", "failures", "error", "errors", "errored")
_FINDINGS = ("issue", "issues", "offense", "offenses")
_GOOD_COUNTS = ("pass", "passed", "passing", "successful", "succeeded", "examples", "tests", "runs")
_COUNTED = (*_BAD_COUNTS, *_FINDINGS, *_GOOD_COUNTS, "warning", "warnings", "skipped", "total")
_SUCCESS_STARTS = (
    "ok  \t", "OK (", "BUILD SUCCESS", "[INFO] BUILD SUCCESS", "Build succeeded",
    "All tests passed", "All checks passed", "Result: PASS", "test result: ok", "100% tests passed",
)  # fmt: skip
_PASS_STARTS = (
    "✓", "✔", "√", "ok ", "PASS ", "PASSED ", "--- PASS", "--- SKIP", "=== RUN", "=== PAUSE",
    "=== CONT", "XFAIL ", "SKIPPED ", "# Subtest:", "(pass)", "(skip)", "[       OK ]",
)  # fmt: skip
_PASS_MARKS = (
    " PASSED", " SKIPPED", " XFAIL", " ... ok", " ... OK", " ... skipped", " ... ignored", "   OK",
    "' passed (",
)  # fmt: skip
_DENIALS = {"no", "none", "nothing", "zero", "if", "when"}
_PUNCTUATION = str.maketrans(",.;()|!=[]", "          ")
_LONGEST_LINE = 500
_LONGEST_TALLY = 24
_LINES_AT_EACH_END = 300

_ALARMS = (
    *("fail", "error", "exception", "issue", "offense", *(f"{digit}: " for digit in range(10))),
    *(sign.lower() for sign in _VERDICT_STARTS + _ERROR_STARTS + _ERROR_PHRASES),
)
"""Every failure line holds one of these, so that most lines need no closer look."""


def reports_failure(output: str) -> bool:
    """Whether an output says that its run failed.

    A passing test may log errors. So an error counts only if no line after it says that all went
    well, while a test runner's or compiler's own verdict counts wherever it stands.
    """
    lines = plain_text(output).splitlines()
    del lines[_LINES_AT_EACH_END:-_LINES_AT_EACH_END]
    alarms = list(filter("\n".join(lines).lower().__contains__, _ALARMS))
    is_excused = False
    for at in reversed(range(len(lines) if alarms else 0)):
        if any(map(lines[at].lower().__contains__, alarms)):
            if is_failure_verdict(lines[at]):
                return True
            if not is_excused and is_failure_line(lines[at]):
                if not any(map(is_success_verdict, reversed(lines[at + 1 :]))):
                    return True
                is_excused = True
    return False


def is_failure_verdict(line: str) -> bool:
    """Whether a line is a failed test or task, a count of failures, or a compiler's error."""
    line = without_runner_prefix(line[:_LONGEST_LINE]).strip()
    if line.startswith(_VERDICT_STARTS):
        return "# TODO" not in line
    if line.startswith(("error", "ERROR", "make")) and any(map(line.__contains__, _TASK_ENDINGS)):
        return True
    counts = _counts(line)
    is_tally = len(counts) > 1 or len(line.split()) < 4
    return (is_tally and any(map(counts.get, _BAD_COUNTS + _FINDINGS))) or _is_diagnostic(line)


def is_success_verdict(line: str) -> bool:
    """Whether a line says that a whole test run or build went well."""
    line = without_runner_prefix(line[:_LONGEST_LINE]).strip()
    if line in ("OK", "PASS") or line.startswith(_SUCCESS_STARTS):
        return True
    counts = _counts(line)
    is_about_tests = "fail" in counts or any(map(counts.get, _GOOD_COUNTS))
    has_outcome = any(word.startswith(("fail", "pass", "succe")) for word in counts)
    return is_about_tests and has_outcome and not any(map(counts.get, _BAD_COUNTS))


def is_failure_line(line: str) -> bool:
    """Whether a line is a verdict of failure or an error message, be it only a logged one."""
    return is_failure_verdict(line) or any(
        map(_is_error, {line[:_LONGEST_LINE], without_runner_prefix(line[:_LONGEST_LINE])})
    )


def reports_pass(line: str) -> bool:
    """Whether a line is about one test that did not fail."""
    return line.startswith(_PASS_STARTS) or any(map(line.__contains__, _PASS_MARKS))


def speaker_of(line: str) -> str:
    """The program that signed a line, as in `cat: ...` or `zsh:1: ...`, or nothing."""
    head, colon, _ = line.partition(": ")
    name = head.partition(":")[0].rpartition("/")[2]
    is_program = name.strip("()-").replace("-", "_").isidentifier() and name.islower()
    return name if colon and is_program and " " not in head and name not in _LEVELS else ""


def is_complaint(line: str) -> bool:
    """Whether a line is a program's signed complaint, such as `sleep: invalid interval`."""
    is_signed = speaker_of(line) not in ("", "error", "fatal")
    return is_signed and any(map(line.lower().__contains__, _COMPLAINTS))


def _is_error(line: str) -> bool:
    line = line.strip()
    text = line.lower()
    if len(text) < 4 or reports_pass(line) or "warning:" in text or text.endswith((";", "{", ",")):
        return False
    if line.startswith("ERROR ") or text.startswith(_ERROR_STARTS):
        return not text.endswith(("code 0", "status 0"))
    if any(map(text.__contains__, _ERROR_PHRASES)) or " FAILED" in line or " ERROR: " in line:
        return not text.endswith("code 0")
    if any(map(_is_exception, line.split(None, 2)[:2])):
        return True
    if line.endswith(("Error)", "Exception)")) or any(map(_counts(line).get, _BAD_COUNTS)):
        return True
    words = text.translate(_PUNCTUATION).split()
    is_sentence = len(words) > 2 and (words[0] + words[-2]).replace(":", "").isalpha()
    return is_sentence and words[-1] == "failed" and words[-3] != "0" and _DENIALS.isdisjoint(words)


def _is_exception(word: str) -> bool:
    is_from_module = ".errors." in word or ".exceptions." in word
    return word.endswith(("Error:", "Exception:")) or (is_from_module and word.endswith(":"))


def _is_diagnostic(line: str) -> bool:
    """Whether a line is `FILE:LINE:COLUMN: message` or `FILE(1,2): error`, and is no warning."""
    place, _, message = line.partition(": ")
    if " " in place or "." not in place or message.lower().startswith(_LEVELS):
        return False
    has_column = all(map(str.isdigit, place.split(":")[-2:]))
    return message.startswith(("error:", "error ")) or (has_column and message[:1] not in " {/#")


def _counts(line: str) -> dict[str, int]:
    """Reads a tally such as `2 failed, 8 passed` or `Failures: 2, Errors: 0`."""
    text = line.lower()
    words = text.translate(_PUNCTUATION).split() if any(map(text.__contains__, _COUNTED)) else []
    counts: dict[str, int] = {}
    for at, word in enumerate(words if len(words) < _LONGEST_TALLY else ()):
        if word.isdecimal() and len(word) < 8:
            before, after = words[at - 1] if at else "", "".join(words[at + 1 : at + 2])
            is_labelled = before.endswith(":") and (not after or after.endswith(":"))
            is_comment = words[0] in ("#", "ℹ") and len(words) == 3  # `# fail 2`
            name = before if is_labelled or is_comment or before.endswith("ures") else after
            counts.setdefault(name.rstrip(":"), int(word))
    return {name: count for name, count in counts.items() if name in _COUNTED}
