"""Separates what a user typed from what hosts, editors and hooks add to the user's turn."""

_WRITTEN_BY_A_HOST = (
    *("<task-notification>", "<agent-notification>", "<command-name>", "<skill>", '{"task_id"'),
    *("[Request interrupted", "Caveat: The messages below", "Stop hook feedback:"),
    *("This session is being continued", "Implement the following plan:"),
    *("# AGENTS.md instructions", "System: Please continue.", "The user wants to clarify these"),
)
_TYPED_AFTER = ("## My request for Codex:", "<command-args>")
_TYPED_BEFORE = ("</command-args>", "--- Content from referenced files ---")


def typed_text(message: str) -> str:
    """The user's own words in a message. Of a slash command, those are its arguments."""
    message = message.strip()
    if message.startswith(_WRITTEN_BY_A_HOST):
        return ""
    for mark in _TYPED_AFTER:
        message = message.rpartition(mark)[2]
    for mark in _TYPED_BEFORE:
        message = message.partition(mark)[0]
    message = _without_added_blocks(message)
    is_bare_command = message.startswith("/") and message[1:].replace(":", "").isalpha()
    return "" if is_bare_command or message.startswith(_WRITTEN_BY_A_HOST) else message


def _without_added_blocks(message: str) -> str:
    """Drop blocks such as `<system-reminder>` from both ends. Hosts' tags all hold - or _."""
    start, end = 0, len(message := message.strip())
    while message.startswith("<", start):
        name = message[start + 1 : start + 60].partition(">")[0].partition(" ")[0]
        if not _is_hosts_tag(name) or (closed := message.find(f"</{name}>", start)) < 0:
            break
        start = closed + len(name) + 3
        while message[start : start + 1].isspace():
            start += 1
    while message.endswith(">", start, end):
        name = message[max(start, end - 60) : end - 1].rpartition("</")[2]
        # One that does not begin a line is part of the user's sentence.
        if not _is_hosts_tag(name) or (opened := message.rfind(f"\n<{name}>", start, end)) < 0:
            break
        end = opened
        while end > start and message[end - 1].isspace():
            end -= 1
    return message[start:end]


def _is_hosts_tag(name: str) -> bool:
    letters = name.replace("-", "").replace("_", "")
    return letters != name and letters.isalpha()
