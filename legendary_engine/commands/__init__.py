"""Reads shell commands without running them. Hooks import these modules, so none imports `re`.

The quick tests are here, so that most commands need no further import.
"""

VIEWERS = (
    *("cat", "nl", "bat", "tac", "less", "more", "head", "tail", "sed", "awk"),
    *("Get-Content", "get-content", "gc", "type"),
)
"""The programs that show a file."""

_WRITERS = ("tee", "sed", "perl", "mv", "cp", "rm", "touch", "patch", "apply_patch")
_PROGRAMS = frozenset((*VIEWERS, *_WRITERS, "show", "blame", "apply", "rtk"))
_SEPARATORS = str.maketrans(";&|()'\"/", "        ")


def may_change_folder(line: str) -> bool:
    return "cd " in line or "pushd " in line


def may_touch_files(line: str) -> bool:
    line = line.replace("2>&1", "").replace(">/dev/null", "").replace("> /dev/null", "")
    if "<" in line or ">" in line:
        return True
    stages = (stage.translate(_SEPARATORS).split() for stage in line.split("|"))
    return any(not _PROGRAMS.isdisjoint(words) and not _only_trims(words) for words in stages)


def _only_trims(words: list[str]) -> bool:
    """Whether a stage only shortens its input, as in `make | tail -n 5`."""
    counts = (word.removeprefix("-n").removeprefix("-") for word in words[1:])
    return words[0] in ("head", "tail") and not "".join(counts).strip("0123456789")
