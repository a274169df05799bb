"""The kinds of text that the tester tries, and the words that it uses for each."""

from __future__ import annotations

from typing import NamedTuple


class Mode(NamedTuple):
    moment: str
    """As `Workspace.preview` names it."""
    title: str
    placeholder: str
    purpose: str
    if_silent: tuple[str, ...]
    field: str = ""
    """The field of a memory that holds the rules for this kind of text."""
    rule: str = ""
    """What one of those is called."""


_ADD_OR_START = "`^n` starts a memory from the cursor's line; `^t` adds it to one."

MODES = {
    mode.moment: mode
    for mode in (
        Mode(
            "output",
            "Output",
            "Paste a command's output here",
            "Paste or type a failure's output, or load it from a file with `^o`.",
            (
                "No episode knows this failure. `^n` starts one from this output.",
                "`^t` adds the cursor's line to one that should have fired.",
            ),
            "triggers",
            "trigger",
        ),
        Mode(
            "command",
            "A command about to run",
            "Type a shell command here",
            "Type a command as an agent would. It is not run.",
            ("No memory is about this command.", _ADD_OR_START),
            "commands",
            "command",
        ),
        Mode(
            "prompt",
            "The user's prompt",
            "Type what you would ask an agent",
            "Type a prompt. A strong match gets its title, and a file named with @ its memories.",
            ("No memory is a strong match. Most prompts get nothing.",),
        ),
        Mode(
            "code",
            "Code that an edit adds",
            "Paste some code here",
            "Paste code, and name its file for the memories that are anchored there.",
            ("No memory says to avoid any of this.", _ADD_OR_START),
            "avoid",
            "text to avoid",
        ),
    )
}
