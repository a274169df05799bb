"""The shell lines that run the hook. Each is silent and exits 0 where legendary is missing.

Anything else would disturb teammates who never installed it, and makes some hosts block the call.
"""

import re
from collections.abc import Mapping

HOOK_PROGRAM = "legendary-hook"

_CALL = re.compile(rf"{HOOK_PROGRAM}((?: [\w.-]+(?= |$))+)")
_FIRST_RELEASE = re.compile(rf"{_CALL.pattern}(?: 2>/dev/null)?(?: \|\| true)?")
_LEGENDARY_MCP_HOOK = re.compile(r"[^;&|\n]*\blegendary (surface|guard)( --repo[ =][^;&|\n]*)?")


def for_sh(arguments: str) -> str:
    """The braces let a here-document that is appended to the line reach the hook."""
    return f"{{ {HOOK_PROGRAM} {arguments} || true; }} 2>/dev/null"


def for_powershell(arguments: str) -> str:
    """It exits 0 even if the program is there but cannot start, as after its Python is removed."""
    return f"try {{ {HOOK_PROGRAM} {arguments} 2>$null }} catch {{}}; exit 0"


def for_any_shell(arguments: str) -> str:
    r"""For a host that has one line for all systems: a half for PowerShell, then a half for `sh`.

    - `set` is built into both. In PowerShell it keeps a payload that is piped to the line.
    - Only `sh` takes a backslash for an escape, so it reads `\''` to `'\'` as one quoted word.
    - PowerShell exits before `eval`, whose quotes hide the `||` that version 5.1 cannot parse.
      It comes last so that an appended here-document reaches it.
    """
    hook = f"{HOOK_PROGRAM} {arguments} 2>$null"
    powershell = f"try {{ if ($piped) {{ $piped | {hook} }} else {{ {hook} }} }} catch {{}}; exit 0"
    return rf"set piped -Description \''; {powershell}; '\'; eval '{for_sh(arguments)}'"


def for_powershell_or_cmd(arguments: str) -> str:
    """The `trap` keeps PowerShell quiet if git is missing. `cmd` passes it on, to `true`."""
    return f"{_through_git(arguments)} ; trap {{ continue }}; exit 0"


def _through_git(arguments: str) -> str:
    """Git brings its own `sh` to Windows. With `--git-dir`, no repository can make it fail."""
    return f'git --git-dir=none -c "alias.h=!{HOOK_PROGRAM} {arguments} 2>/dev/null || true" h'


def line_of(handler: object) -> str:
    """A handler's line for `sh`."""
    line = handler.get("command", handler.get("bash")) if isinstance(handler, Mapping) else None
    return line if isinstance(line, str) else ""


def is_ours(handler: object) -> bool:
    """Whether `init` may replace a handler. One that also runs something else is the user's."""
    line = line_of(handler)
    if _FIRST_RELEASE.fullmatch(line) or _LEGENDARY_MCP_HOOK.fullmatch(line):
        return True
    call = _CALL.search(line)
    forms = (for_sh, for_any_shell, _through_git)  # the last was once the line for any shell
    return bool(call and line in (form(call[1].strip()) for form in forms))


def handlers_in(hooks: object) -> list[tuple[str, Mapping[str, object]]]:
    """Each event and handler of a `hooks` table, whether or not handlers come in groups."""
    found: list[tuple[str, Mapping[str, object]]] = []
    for event, entries in hooks.items() if isinstance(hooks, dict) else ():
        for entry in entries if isinstance(entries, list) else ():
            group = entry.get("hooks", [entry]) if isinstance(entry, dict) else None
            handlers = group if isinstance(group, list) else ()
            found += [(event, handler) for handler in handlers if isinstance(handler, dict)]
    return found


def our_handlers_in(hooks: object) -> list[tuple[str, Mapping[str, object]]]:
    """Those that run our hook, in our way or in the user's own."""
    return [each for each in handlers_in(hooks) if HOOK_PROGRAM in line_of(each[1])]
