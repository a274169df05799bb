"""Sorts commands into those that only show text, legendary's own, and those that do work."""

from legendary_engine.base.word_sets import word_set
from legendary_engine.commands.launchers import after_options, launched, program_name, unwrapped
from legendary_engine.commands.shell_syntax import ShellCommand, pipelines

_READERS = word_set("""
    cat tac bat batcat less more head tail nl grep egrep fgrep zgrep zcat bzcat xzcat rg ag ack
    ugrep sed awk gawk cut sort uniq column fold fmt paste rev strings xxd od hexdump jq yq diff
    colordiff delta comm man info history glow pygmentize pydoc pydoc3 json.tool
    get-content gc select-string sls findstr
""")
_UTILITIES = word_set("""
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
_SEARCHES = word_set("grep egrep fgrep zgrep rg ag ack ugrep")
_OURS = word_set("legendary legendary-hook legendary-mcp legendary-workbench legendary_tui")
_HOUSEKEEPING = word_set("""
    doctor status list search hosts init reindex reanchor pin unpin tag deprecate restore stats
""")


def programs_in(line: str) -> list[str]:
    return [unwrapped(stage)[0] for stages in pipelines(line) for stage in stages]


def ends_in_search(line: str) -> bool:
    return not _SEARCHES.isdisjoint(programs_in(line)[-1:])


def only_shows_text(line: str) -> bool:
    """Whether every program in a command line merely displays text, as `cat` and `git log` do."""
    found = pipelines(line)
    return bool(found) and all(is_ours(each[-1]) or all(map(shows_text, each)) for each in found)


def hides_status_of_work(line: str) -> bool:
    """Whether a program that does work is followed by anything but `&&`, such as `| tail`."""
    stages = [stage for stages in pipelines(line) for stage in stages]
    while stages and shows_text(stages[0]):
        del stages[0]
    return any(stage.then != "&&" for stage in stages[:-1])


def is_ours(command: ShellCommand) -> bool:
    return program_name(launched(command)[0]) in _OURS


def quotes_memories(command: ShellCommand) -> bool:
    """Whether one of legendary's commands may print a memory's text on lines without its id."""
    arguments = launched(command)[1:]
    return "--json" in arguments or not _HOUSEKEEPING.issuperset(after_options(arguments)[:1])


def shows_text(command: ShellCommand) -> bool:
    """Whether a command prints only text that already existed, apart from its own errors."""
    return unwrapped(command)[0] in _UTILITIES or reads_text(command) or is_ours(command)


def reads_text(command: ShellCommand) -> bool:
    """Whether a command prints what is in files, in their history or in a tracker."""
    program, *arguments = unwrapped(command)
    if program in _READERS:
        return True
    action = after_options(arguments)[:2]
    if program in _FORGES:
        reads = action[1:] in (["view"], ["list"], ["diff"]) and action[0] != "run"
        return reads or action[:1] == ["search"]
    if program == "git" and action[:1] in (["stash"], ["tag"], ["branch"]):
        return action[1:] in (["list"], ["show"]) or (action[0] != "stash" and len(action) == 1)
    return bool(action) and action[0] in _READING_SUBCOMMANDS.get(program, ())
