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
from legendary_engine.commands.nested_scripts import (
    POWERSHELLS,
    TAKE_SCRIPTS,
    only_checks_syntax,
    script_given,
)
from legendary_engine.commands.options import from_first_operand
from legendary_engine.commands.shell_syntax import (
    ShellCommand,
    is_assignment,
    outer_pipelines,
    substitutions,
)

_MAX_NESTING = 3
_MAX_READINGS = 24
_PREFIXES = word_set("""
    sudo doas env cross-env time command exec nohup caffeinate xvfb-run rtk setsid wsl winpty xargs
    source . call npx bunx pnpx uvx
""")
_PREFIXES_WITH_AN_OPERAND = word_set("timeout gtimeout flock")
_OPEN_A_BLOCK = word_set("try catch finally function time foreach-object %")
_COMMAND_FOLLOWS = {
    **dict.fromkeys(word_set("mise dotenv dotenvx doppler infisical op aws-vault kubectl"), "--"),
    **dict.fromkeys(POWERSHELLS, "-file"),
    "nix": "-c",
}
_LAUNCHING_VERBS = {
    **dict.fromkeys(word_set("uv poetry conda pixi devbox"), ("run",)),
    **dict.fromkeys(PACKAGE_MANAGERS, ("exec", "dlx", "x")),
    "go": ("tool",),
}
_VERBS_WITH_A_PLACE = {
    **dict.fromkeys(("docker", "podman"), ("exec", "run")),
    "direnv": ("exec",),
}
_TAKE_SEVERAL_GOALS = word_set("make gradle gradlew mvn mvnw rake")
_MAX_GOALS = 6
_NPM_SHORTCUTS = word_set("test start stop restart")
_PACKAGE_COMMANDS = word_set("install add remove rm update publish link init create ls")
_BUN_OWN_COMMANDS = _PACKAGE_COMMANDS | word_set("test build pm x")


def simple_commands(line: str, depth: int = 0) -> list[ShellCommand]:
    """List a line's simple commands, with those in `$(...)` and in a script given to a shell."""
    if depth > _MAX_NESTING:
        return []
    found = [each for script in substitutions(line) for each in simple_commands(script, depth + 1)]
    for command in (stage for stages in outer_pipelines(line) for stage in stages):
        found.append(command)
        if script := _script_of(command):
            found += simple_commands(script, depth + 1)
    return found


def readings_of(command: ShellCommand) -> list[list[str]]:
    """Give a command's words as they were typed, and then from each program that it launches."""
    found: list[list[str]] = []
    words = respelt([unquoted(word) for word in command.typed])
    while words and len(found) < _MAX_READINGS:
        found += [words, *_other_spellings(words)]
        words = respelt(_launched_by(words))
    return found


def unquoted(word: str) -> str:
    return word.replace('"', "").replace("'", "")


def plain_name(word: str) -> str:
    """Name a program alike on every system: `npm.cmd` is `npm`, and `pip3` or `pip@24` is `pip`."""
    name = program_name(word).removesuffix(".cmd").removesuffix(".bat")
    name = name.partition("@")[0] or name
    return "pip" if name.rstrip("0123456789.") == "pip" else name


def respelt(words: list[str]) -> list[str]:
    """Write `docker-compose` as `docker compose`."""
    is_compose = words and plain_name(words[0]) == "docker-compose"
    return ["docker", "compose", *words[1:]] if is_compose else words


def _script_of(command: ShellCommand) -> str:
    """The script of the first shell that a command launches."""
    shells = TAKE_SCRIPTS.intersection(plain_name(words[0]) for words in readings_of(command))
    for at, word in enumerate(command.words if shells else ()):
        if (name := plain_name(word)) in shells:
            return script_given(name, list(command.words[at + 1 :]), command.heredoc)
    return ""


def _launched_by(words: list[str]) -> list[str]:
    """The command that the first word launches; empty if there is none."""
    name, rest = plain_name(words[0]), words[1:]
    if is_assignment(words[0].replace("+=", "=")):
        return rest
    if words[0].startswith("$") and rest[:1] == ["="]:  # PowerShell's `$out = COMMAND`
        return rest[1:]
    if name in _OPEN_A_BLOCK and "{" in rest:
        return rest[rest.index("{") + 1 :]
    if (mark := _COMMAND_FOLLOWS.get(name)) in (lowered := [word.lower() for word in rest]):
        return rest[lowered.index(mark) + 1 :]
    if only_checks_syntax(name, rest) or (name == "command" and lowered[:1] == ["-v"]):
        return []
    operands = _operands(name, rest)
    if name in _PREFIXES or name == "dotenv":
        return operands
    if name in _PREFIXES_WITH_AN_OPERAND:
        return operands[1:]
    verb, after_verb = "".join(operands[:1]), from_first_operand(name, operands[1:])
    if verb in _LAUNCHING_VERBS.get(name, ()):
        return after_verb
    if verb in _VERBS_WITH_A_PLACE.get(name, ()):
        return after_verb[1:]
    if name in PACKAGE_MANAGERS:
        return [] if verb in _PACKAGE_COMMANDS else next_launched([name, *operands])
    return next_unwrapped(words) or next_launched(words)


def _operands(name: str, arguments: list[str]) -> list[str]:
    """Skip a program's options, and `compose` or `workspace NAME`, which only say where it acts."""
    operands = from_first_operand(name, arguments)
    if name in ("docker", "podman") and operands[:1] == ["compose"]:
        return from_first_operand(name, operands[1:])
    return operands[2:] if name == "yarn" and operands[:1] == ["workspace"] else operands


def _other_spellings(words: list[str]) -> list[list[str]]:
    """Spell a command without the options before its subcommand, and with or without `run`."""
    name = plain_name(words[0])
    rest = after_options(_operands(name, words[1:]))
    if name in ("docker", "podman") and "compose" in words[: len(words) - len(rest)]:
        rest = ["compose", *rest]
    others = [rest] if rest and len(rest) < len(words) - 1 else []
    if name in _TAKE_SEVERAL_GOALS:
        others += [rest[at:] for at in range(1, min(len(rest), _MAX_GOALS))]
    if name in PACKAGE_MANAGERS and rest:
        has_verb = rest[0] in ("run", "run-script")
        script = from_first_operand(name, rest[1:]) if has_verb else rest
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
