"""Finds the program that a command runs behind wrappers, launchers and interpreters."""

from legendary_engine.base.word_sets import word_set
from legendary_engine.commands.shell_syntax import SHELLS, ShellCommand

PACKAGE_MANAGERS = word_set("npm pnpm yarn bun")

_WRAPPERS = word_set("xargs timeout nice stdbuf watch")
_INTERPRETERS = word_set("python pypy py node tsx ts-node ruby perl php bash sh zsh lua rscript")
_LAUNCHERS = PACKAGE_MANAGERS | _INTERPRETERS | word_set("npx bunx pnpx uvx")
_LAUNCH_BY_VERB = word_set("uv poetry pdm hatch pipenv pipx rye pixi conda bundle coverage")
_VERBS = word_set("run exec run-script")
_OPTIONS_WITH_VALUES = word_set("""
    -C -c -I -n -P -L -d -W -X --from --with --python --extra --group --filter --config
    --git-dir --work-tree --repo
""")


def program_name(word: str) -> str:
    """The name of a program without its folder, its `.exe` or Python's version."""
    name = word.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")
    return "python" if name.rstrip("0123456789.") == "python" else name.replace("py.test", "pytest")


def after_options(words: list[str]) -> list[str]:
    """The words from the first that is not an option, an option's value, a number or `VAR=x`."""
    at = 0
    while at < len(words):
        name, equals, _ = words[at].partition("=")
        if not (name.startswith("-") or name[:1].isdigit() or (equals and name.isupper())):
            break
        at += 2 if words[at] in _OPTIONS_WITH_VALUES else 1
    return words[at:]


def unwrapped(command: ShellCommand) -> list[str]:
    """The program behind `timeout`, `xargs`, `find -exec` or `python -m`, and its arguments.

    A project's own program keeps its path, so that `./test` is not taken for the system's `test`.
    """
    words = list(command.words) or ["true"]
    while rest := next_unwrapped(words):
        words = rest
    is_local = "/" in words[0] and not words[0].startswith(("/bin/", "/usr/", "/opt/"))
    return [words[0] if is_local else program_name(words[0]), *words[1:]]


def next_unwrapped(words: list[str]) -> list[str]:
    """The command behind one wrapper; empty if the words do not start with a wrapper."""
    name = program_name(words[0])
    if name == "python" and words[1:2] == ["-m"]:
        return words[2:]
    if name == "find" and "-exec" in words:
        return words[words.index("-exec") + 1 :]
    return after_options(words[1:]) if name in _WRAPPERS else []


def launched(command: ShellCommand) -> list[str]:
    """The program or script behind `uv run`, `npx`, `npm run` or `node`, and its arguments."""
    words = unwrapped(command)
    while rest := next_launched(words):
        words = rest
    return words


def next_launched(words: list[str]) -> list[str]:
    """The command behind one launcher; empty if the words do not start with a launcher."""
    name, rest = program_name(words[0]), after_options(words[1:])
    if name == "uv" and rest[:1] == ["tool"]:
        rest = rest[1:]
    if name in _LAUNCH_BY_VERB | PACKAGE_MANAGERS and rest and rest[0] in _VERBS:
        return after_options(rest[1:])
    if name in PACKAGE_MANAGERS and rest[:1] == ["t"]:
        return ["test", *rest[1:]]
    if name not in _LAUNCHERS or (name in _INTERPRETERS and _has_no_script(words)):
        return []
    return rest


def _has_no_script(words: list[str]) -> bool:
    is_shell = program_name(words[0]) in SHELLS  # to which `-e` means "stop at an error"
    return words[1:2] in ([["-c"]] if is_shell else [["-c"], ["-e"], ["--test"]])
