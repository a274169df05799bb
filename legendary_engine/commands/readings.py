"""Lists what a command line really runs: each simple command, and what that launches in turn.

`CI=1 timeout 60 uv run python -m pytest -x` is a run of `timeout`, `uv run`, `python` and `pytest`.
"""

from __future__ import annotations

from legendary_engine.base.word_sets import word_set
from legendary_engine.commands.launchers import (
    PACKAGE_MANAGERS,
    after_options,
    next_launched,
    next_unwrapped,
    program_name,
)
from legendary_engine.commands.shell_syntax import (
    SHELLS,
    ShellCommand,
    inline_script,
    is_assignment,
    outer_pipelines,
    substitutions,
)

_MAX_NESTING = 3
_MAX_READINGS = 24
_PREFIXES = word_set("sudo doas env cross-env time command exec nohup caffeinate xvfb-run rtk")
_PREFIX_OPTIONS_WITH_VALUES = word_set("-u -g -C --user --unset")
_RUN_WHAT_FOLLOWS_DASHES = word_set("mise dotenv dotenvx doppler infisical op aws-vault kubectl")
_DOCKER_OPTIONS_WITH_VALUES = word_set("-e -u -w -v -p --env --user --workdir --name --network")
_NPM_SHORTCUTS = word_set("test start stop restart")
_BUN_OWN_COMMANDS = word_set("test build install add remove update publish link init pm x create")


def simple_commands(line: str, depth: int = 0) -> list[ShellCommand]:
    """List a line's simple commands, with those in `$(...)` and in a script given to a shell."""
    if depth > _MAX_NESTING:
        return []
    found = [each for script in substitutions(line) for each in simple_commands(script, depth + 1)]
    for command in (stage for stages in outer_pipelines(line) for stage in stages):
        found.append(command)
        for script in _scripts_of(command):
            found += simple_commands(script, depth + 1)
    return found


def readings_of(command: ShellCommand) -> list[list[str]]:
    """Give a command's words as they were typed, and then from each program that it launches."""
    found: list[list[str]] = []
    words = [unquoted(word) for word in command.typed]
    while words and len(found) < _MAX_READINGS:
        found += [words, *_other_spellings(words)]
        words = _behind_prefix(words) or next_unwrapped(words) or next_launched(words)
    return found


def unquoted(word: str) -> str:
    return word.replace('"', "").replace("'", "")


def _scripts_of(command: ShellCommand) -> list[str]:
    if command.program == "eval":
        return [" ".join(command.words[1:])]
    if command.program in SHELLS and all(word.startswith("-") for word in command.words[1:]):
        return [command.heredoc]
    launched = [program_name(words[0]) for words in readings_of(command)]
    starts = (at for at, word in enumerate(command.words) if program_name(word) in launched)
    return [script for at in starts if (script := inline_script(command.words[at:]))]


def _behind_prefix(words: list[str]) -> list[str]:
    """The command that follows `VAR=x`, `sudo`, `mise exec --` or `docker exec NAME`, if any."""
    name, rest = program_name(words[0]), words[1:]
    if is_assignment(words[0]):
        return rest
    if name in _PREFIXES and not (name == "command" and rest[:1] in (["-v"], ["-V"])):
        return _from_first_operand(rest, _PREFIX_OPTIONS_WITH_VALUES)
    if name in _RUN_WHAT_FOLLOWS_DASHES and "--" in rest:
        return rest[rest.index("--") + 1 :]
    if name in ("docker", "docker-compose", "podman"):
        rest = rest[rest[:1] == ["compose"] :]
        if rest[:1] in (["exec"], ["run"]):
            return _from_first_operand(rest[1:], _DOCKER_OPTIONS_WITH_VALUES)[1:]
    return []


def _from_first_operand(words: list[str], options_with_values: frozenset[str]) -> list[str]:
    at = 0
    while at < len(words) and words[at].startswith("-"):
        at += 2 if words[at] in options_with_values else 1
    return words[at:]


def _other_spellings(words: list[str]) -> list[list[str]]:
    """Spell a command without the options before its subcommand, and with or without `run`."""
    name, rest = program_name(words[0]), after_options(words[1:])
    others = [rest] if rest and len(rest) < len(words) - 1 else []
    if name in PACKAGE_MANAGERS and rest:
        has_verb = rest[0] in ("run", "run-script")
        script = after_options(rest[1:]) if has_verb else rest
        if script and _needs_no_verb(name, script[0]):
            others += [script, ["run", *script]]
        elif has_verb:
            others.append(["run", *script])
    return [[words[0], *other] for other in others]


def _needs_no_verb(manager: str, script: str) -> bool:
    """Whether `MANAGER SCRIPT` is `MANAGER run SCRIPT`. `bun test` is not `bun run test`."""
    if manager == "npm":
        return script in _NPM_SHORTCUTS
    return manager != "bun" or script not in _BUN_OWN_COMMANDS
