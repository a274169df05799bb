"""What kind of program a command runs: one that only shows text, one of ours, or one that works."""

from __future__ import annotations

from legendary_engine.triggers.common_words import word_set

TYPE_CHECKING = False
if TYPE_CHECKING:
    from legendary_engine.commands.shell_syntax import Command

_READERS = word_set("""
    cat tac bat batcat less more head tail nl grep egrep fgrep zgrep zcat bzcat xzcat rg ag ack
    ugrep sed awk gawk cut sort uniq column fold fmt paste rev strings xxd od hexdump jq yq diff
    colordiff delta comm man info history glow pygmentize pydoc pydoc3 json.tool
    get-content gc select-string sls findstr
""")
_IDLERS = word_set("""
    ls eza tree find fd stat file du wc tr tee cmp echo printf cd pushd popd pwd true : test [ [[
    export set unset read for sleep date which type basename dirname realpath clear
    get-childitem dir write-output select-object
""")
_READING_SUBCOMMANDS = {
    "git": word_set("""
        log show diff grep blame annotate shortlog reflog status ls-files ls-tree cat-file notes
        whatchanged range-diff diff-tree rev-list rev-parse describe
    """),
    "hg": word_set("log diff cat grep annotate status"),
    "jj": word_set("log diff show status"),
    "svn": word_set("log diff cat blame status"),
}
_FORGES = word_set("gh glab")
_WRAPPERS = word_set("xargs timeout nice stdbuf watch")
_LAUNCHERS = word_set("uv uvx pipx poetry pdm hatch run tool")
_OPTIONS_WITH_VALUES = word_set("-C -c -I -n -P -L -d --from --with --git-dir --work-tree --repo")
_OURS = word_set("legendary legendary-hook legendary-mcp legendary-workbench legendary_tui")
_HOUSEKEEPING = word_set("""
    doctor status list search hosts init reindex reanchor pin unpin tag deprecate restore stats
""")


def unwrapped(command: Command) -> list[str]:
    """The program that really runs, and its arguments. `./test` is not the system's `test`."""
    words = list(command.words) or ["true"]
    while True:
        name = _name(words[0])
        if name.startswith("python") and words[1:2] == ["-m"]:
            rest = words[2:]
        elif name == "find" and "-exec" in words:
            rest = words[words.index("-exec") + 1 :]
        else:
            rest = _after_options(words[1:]) if name in _WRAPPERS else []
        if not rest:
            is_local = "/" in words[0] and not words[0].startswith(("/bin/", "/usr/", "/opt/"))
            return [words[0] if is_local else name, *words[1:]]
        words = rest


def _name(program: str) -> str:
    return program.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")


def _after_options(words: list[str]) -> list[str]:
    at = 0
    while at < len(words) and (words[at].startswith("-") or words[at][:1].isdigit()):
        at += 2 if words[at] in _OPTIONS_WITH_VALUES else 1
    return words[at:]


def _our_arguments(command: Command) -> list[str] | None:
    words = unwrapped(command)
    while words and _name(words[0]) in _LAUNCHERS:
        words = _after_options(words[1:])
    return words[1:] if words and _name(words[0]) in _OURS else None


def is_ours(command: Command) -> bool:
    return _our_arguments(command) is not None


def quotes_memories(command: Command) -> bool:
    """Whether it is one of ours that may print a memory's text on lines without its id."""
    arguments = _our_arguments(command)
    if arguments is None:
        return False
    return "--json" in arguments or not _HOUSEKEEPING.issuperset(_after_options(arguments)[:1])


def shows_text(command: Command) -> bool:
    """Whether all that it prints, its own complaints aside, is text that was there already."""
    return unwrapped(command)[0] in _IDLERS or reads_text(command) or is_ours(command)


def reads_text(command: Command) -> bool:
    """Whether it prints what is in files, in their history or in a tracker."""
    program, *arguments = unwrapped(command)
    if program in _READERS:
        return True
    action = _after_options(arguments)[:2]
    if program in _FORGES:
        reads = action[1:] in (["view"], ["list"], ["diff"]) and action[0] != "run"
        return reads or action[:1] == ["search"]
    if program == "git" and action[:1] in (["stash"], ["tag"], ["branch"]):
        return action[1:] in (["list"], ["show"]) or (action[0] != "stash" and len(action) == 1)
    return bool(action) and action[0] in _READING_SUBCOMMANDS.get(program, ())
