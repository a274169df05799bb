"""Cleans a command's output, and recognises the lines in it that report a failure or a pass."""

MAX_OUTPUT_CHARS = 256 * 1024
"""Of a longer output, half of this is read at each end."""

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
_STEMS = ("fail", "error", "exception", "e  ")
_ALARMS = (*_STEMS, *(s for s in _FAILURE_STARTS + _FAILURE_PHRASES if "error" not in s))
"""Every failure line holds one of these, so most output needs no look at its lines."""
_FAILURE_COUNTS = ("failed", "failing", "failure", "failures", "error", "errors")
_DENIALS = {"no", "none", "nothing", "zero", "if", "when"}
_PASS_STARTS = (
    "✓", "✔", "√", "ok ", "PASS ", "PASSED ", "--- PASS", "--- SKIP", "=== RUN", "=== PAUSE",
    "=== CONT", "XFAIL ", "SKIPPED ", "# Subtest:", "(pass)",
)  # fmt: skip
_PASS_MARKS = (" PASSED", " SKIPPED", " XFAIL", " ... ok", " ... skipped", " ... ignored")


def plain_text(output: str) -> str:
    """The output without colours: all of it up to `MAX_OUTPUT_CHARS`, and beyond that its ends."""
    return without_colour(output if len(output) <= MAX_OUTPUT_CHARS else "\n".join(ends(output)))


def ends(output: str) -> tuple[str, str]:
    """The head and tail of a long output, cut at line ends: half a line could mislead."""
    size = MAX_OUTPUT_CHARS // 2 - 1
    head, tail = output[:size], output[-size:]
    last_break = head.rfind("\n", size - 1000)
    return head[:last_break] if last_break > 0 else head, tail[tail.find("\n", 0, 1000) + 1 :]


def without_colour(text: str) -> str:
    if "\x1b" not in text:
        return text
    first, *parts = text.split("\x1b")
    kept = [first]
    for part in parts:
        kind = part[:1]
        if kind == "[":
            part = part[1:].lstrip("0123456789;:?")
            kept.append(part[1:] if part[:1].isalpha() else part)
        elif kind == "]":  # a link or a title, up to a bell or the next escape
            row, newline, rest = part.partition("\n")
            kept.append(row.partition("\a")[2] + newline + rest)
        else:
            kept.append(part.removeprefix("(B").removeprefix("\\"))
    return "".join(kept)


def reports_failure(output: str) -> bool:
    text = plain_text(output)
    lowered = text.lower()
    alarms = [alarm for alarm in _ALARMS if alarm in lowered]
    pairs = zip(text.splitlines(), lowered.splitlines(), strict=True) if alarms else ()
    return any(is_failure_line(line) for line, low in pairs if any(map(low.__contains__, alarms)))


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
