"""What kind of program a command runs: one that only shows text, one of ours, or one that works."""

from __future__ import annotations

from legendary_engine.triggers.vocabulary import word_set

TYPE_CHECKING = False
if TYPE_CHECKING:
    from legendary_engine.shell.syntax import Command

_VIEWERS = word_set("""
    cat tac bat batcat less more head tail nl grep egrep fgrep zgrep zcat bzcat xzcat rg ag ack
    ugrep sed awk gawk cut sort uniq tr wc column fold fmt paste rev tee strings xxd od hexdump jq
    yq diff colordiff delta comm cmp ls eza tree find fd stat file du echo printf man info history
    cd pushd popd pwd true : test [ [[ export set unset read for sleep date which type basename
    dirname realpath glow pygmentize pydoc pydoc3 clear
    get-content gc select-string sls findstr get-childitem dir write-output select-object
""")
_VIEWING_SUBCOMMANDS = {
    "git": word_set("""
        log show diff grep blame annotate shortlog reflog status ls-files ls-tree cat-file notes
        whatchanged range-diff diff-tree rev-list rev-parse describe --version
    """),
    "hg": word_set("log diff cat grep annotate status"),
    "jj": word_set("log diff show status"),
    "svn": word_set("log diff cat blame status"),
}
_FORGES = word_set("gh glab")
_LAUNCHERS = word_set("uv uvx pipx poetry pdm hatch run tool xargs timeout nice stdbuf watch")
_OPTIONS_WITH_VALUES = word_set("-C -c -I -n -P -L -d --from --with --git-dir --work-tree")
_OURS = word_set("legendary legendary-hook legendary-mcp legendary-workbench legendary_tui")


def unwrapped(command: Command) -> list[str]:
    """The program that really runs, without its folder, and its arguments."""
    words = list(command.words)
    while words:
        words[0] = words[0].replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")
        if words[0].startswith("python") and words[1:2] == ["-m"]:
            words = words[2:]
        elif words[0] == "find" and "-exec" in words:
            words = words[words.index("-exec") + 1 :]
        elif words[0] in _LAUNCHERS and (rest := _after_options(words[1:])):
            words = rest
        else:
            break
    return words


def _after_options(words: list[str]) -> list[str]:
    at = 0
    while at < len(words) and (words[at].startswith("-") or words[at][:1].isdigit()):
        at += 2 if words[at] in _OPTIONS_WITH_VALUES else 1
    return words[at:]


def is_ours(command: Command) -> bool:
    return _OURS.intersection(unwrapped(command)[:1]) != set()


def reads_store(command: Command) -> bool:
    paths = (word.replace("\\", "/") for word in (*command.words[1:], command.stdin))
    return shows_text(command) and any(".legendary/memories" in path for path in paths)


def shows_text(command: Command) -> bool:
    """Whether all that it prints, its own complaints aside, is text that was there already."""
    program, *arguments = unwrapped(command) or ["true"]
    if program in _VIEWERS or program in _OURS or program == "json.tool":
        return True
    action = _after_options(arguments)[:2]
    if program in _FORGES:
        reads = action[1:] in (["view"], ["list"], ["diff"]) and action[0] != "run"
        return reads or action[:1] == ["search"]
    if program == "git" and action[:1] in (["stash"], ["tag"], ["branch"]):
        return action[1:] in (["list"], ["show"]) or (action[0] != "stash" and len(action) == 1)
    return bool(action) and action[0] in _VIEWING_SUBCOMMANDS.get(program, ())
