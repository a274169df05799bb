"""Quick tests of whether a command may end one of an agent's failures. Light."""

from __future__ import annotations

from legendary_engine.capture.actions import Action
from legendary_engine.capture.fix_detector import awaited_words_of, fix_ending
from legendary_engine.commands.calls import Call, calls_in
from legendary_engine.commands.launchers import program_name

MAX_CALLS_BETWEEN = 40
"""A failure whose command is not tried again within this many calls was left."""

_LEADING_WORDS = 5
_COMPLAINT_CHARS = 600


def awaited_by(failure: Action) -> list[str]:
    """List words of which another try at a failed command would have one."""
    leading = (word for call in _suspects(failure) for word in call.words[:_LEADING_WORDS])
    names = [program_name(word) for word in leading if word[:1] != "-"]
    return [*(n for n in names if 1 < len(n) < 40 and " " not in n), *awaited_words_of(failure)]


def may_have_ended(actions: list[Action]) -> bool:
    """Whether the last action, a pass, is the first to try a recent failure's command again."""
    from legendary_engine.commands.retries import compare

    def retries(failure: Action, later: Action) -> bool:
        return any(
            compare(failed, call, failure.output[:_COMPLAINT_CHARS])
            for failed in _suspects(failure)
            for call in calls_in(later.command, later.place)
        )

    passes: list[Action] = []
    for action in actions[-2 : -2 * MAX_CALLS_BETWEEN : -1]:
        if action.kind == "pass":
            passes.append(action)
        is_retried = action.kind == "fail" and retries(action, actions[-1])
        if is_retried and not any(retries(action, earlier) for earlier in passes):
            return True
    return fix_ending(actions) is not None


def _suspects(failure: Action) -> list[Call]:
    """List a failed line's calls. A filter such as `tail` counts only if the output names it."""
    start = failure.output[:_COMPLAINT_CHARS]
    calls = calls_in(failure.command, failure.place)
    return [call for call in calls if not call.is_filter or call.program in start]
