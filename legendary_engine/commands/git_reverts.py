"""Recognises the git commands that discard or stash edits."""

from legendary_engine.commands.shell_syntax import pipelines

CUES = ("stash", "restore", "checkout", "reset")

_UNSTASHING = ("pop", "apply")
_ABOUT_STASHES = (*_UNSTASHING, "list", "show", "drop", "clear")


def takes_back(line: str, path: str) -> bool:
    """Whether the command line discards or stashes the edits to a file."""
    for action, *arguments in _git_calls(line):
        paths = [word.removeprefix("./").rstrip("/") for word in arguments if word[:1] != "-"]
        if action == "restore" and "--staged" in arguments:
            continue
        if action in ("checkout", "restore"):
            if any(named == "." or f"/{named}/" in f"/{path}/" for named in paths):
                return True
        elif _is_stashing(action, arguments) or (action == "reset" and "--hard" in arguments):
            return True
    return False


def runs_without_the_edits(line: str) -> bool:
    """Whether a line stashes the edits while it runs: `git stash && pytest; git stash pop`."""
    calls = _git_calls(line)
    is_restored = any(call[:2] == ("stash", action) for call in calls for action in _UNSTASHING)
    return is_restored and any(_is_stashing(action, arguments) for action, *arguments in calls)


def _is_stashing(action: str, arguments: list[str]) -> bool:
    return action == "stash" and not (arguments and arguments[0] in _ABOUT_STASHES)


def _git_calls(line: str) -> list[tuple[str, ...]]:
    firsts = (stages[0] for stages in pipelines(line)) if "git " in line else ()
    return [first.words[1:] for first in firsts if first.program == "git" and first.words[1:]]
