"""Cleans a command's output of colours, runners' prefixes and excess length."""

MAX_OUTPUT_CHARS = 256 * 1024
"""Of a longer output, half of this is read at each end."""

_TASKS = ("test", "build", "lint", "typecheck", "check", "dev", "start")
_NOT_TASKS = ("error", "fatal", "warn", "warning", "cause", "emerg", "crit", "panic")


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


def without_runner_prefix(line: str) -> str:
    """Drops what a task runner or CI service puts before each line that it passes on."""
    while (shorter := _without_one_prefix(line)) != line:
        line = shorter
    return line


def _without_one_prefix(line: str) -> str:
    head, _, rest = line.partition(" ")
    name = head.strip("[]")
    if "Z " in line and line.count("\t", 0, line.find("Z ")) in (0, 2):  # job, step and time
        stamp = line[: line.find("Z ")].rpartition("\t")[2].lstrip("\ufeff")
        if len(stamp) > 18 and stamp[10] == "T" and not stamp.strip("0123456789-:.T"):
            return line[line.find("Z ") + 2 :]
    if head == f"[{name}]" and name == name.lower() and name and name not in _NOT_TASKS:
        return rest  # [lint:go]
    package, _, task = head.partition(":")
    if head.endswith(":") and task[:1].isalpha() and task.islower() and package.islower():
        return line if "." in package or package.endswith(("sh", ")")) else rest  # shop:test:
    task, colon, message = rest.partition(": ")
    is_task = task.partition(":")[0] in _TASKS and " " not in task
    return message if colon and is_task and head.islower() and ":" not in head else line
