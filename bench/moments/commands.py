"""Whether a rule fires on each real run of its command, and on no mention of it.

The judge is tree-sitter's Bash grammar, which the hook does not use.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from bench.conversations.published import History, results_of
from bench.harness import Cell, Settings, Table, share
from legendary_engine import Workspace

_RULES = 20
_PREFIX = re.compile(
    r"(?:(?:time|sudo|env|nohup|exec|rtk|npx|bunx|xargs|timeout|uv run|bun x)(?: -\S+| \d\S*)* "
    r"|\w+=\S* |(?:mise exec|doppler run) .*?-- )"
)
_SUBCOMMAND = re.compile(r"(?:git|gh \w+|go|(?:bun|npm|mise)(?: run)?+) [a-z][\w:-]*(?!\S)")
_EARLY_OPTIONS = re.compile(r"^(\w+(?: run)?)(?: (?:-C|-c|--filter|--cwd|-R) \S+| --\S+)+")
_BUN_SCRIPT = re.compile(r"^bun (?!(?:run|test|build|install|add|remove|publish|pm|x)\b)(?=[a-z])")
_SHELL_SCRIPT = re.compile(r"(?:ba|z)?sh -\w*c ")
_PARSER = Parser(Language(tree_sitter_bash.language()))


def table(settings: Settings, histories: list[History]) -> Table:
    counts = {history.project.name: _count(settings, history) for history in histories}
    counts["All"] = sum(counts.values(), Counter())
    rows: list[list[Cell]] = [
        [name, c["lines"], share(c["run fired"], c["run"]), share(c["mention fired"], c["mention"])]
        for name, c in counts.items()
    ]
    method = (
        f"Each project gets a rule for each of its {_RULES} commonest subcommands of git, gh, go,"
        " bun, npm and mise. tree-sitter's Bash grammar says which lines run one. A mention is any"
        " other line that holds the rule's text, or that the rule fires on."
    )
    columns = ["Project", "Command lines", "Runs that fired", "Mentions that fired"]
    return Table("Rules on real commands", columns, rows, method)


def _count(settings: Settings, history: History) -> Counter[str]:
    lines = [result.call.command for result in results_of(history.conversations)]
    runs = {line: list(_commands_in(line)) for line in set(lines)}
    usual = Counter(m[0] for line in lines for c in runs[line] if (m := _SUBCOMMAND.match(c)))
    rules = [rule for rule, _ in usual.most_common(_RULES)]
    repo = settings.new_repo("rules")
    settings.remember(repo, [{"title": rule, "commands": [rule]} for rule in rules])
    counts = Counter(lines=len(lines))
    with Workspace(repo) as workspace:
        for line, times in Counter(lines).items():
            fired = {firing.memory.title for firing in workspace.preview("command", line).fired}
            for rule in rules:
                is_run = any(f"{command} ".startswith(f"{rule} ") for command in runs[line])
                if is_run or rule in line or rule in fired:
                    kind = "run" if is_run else "mention"
                    counts.update({kind: times, f"{kind} fired": times * (rule in fired)})
    return counts


def _commands_in(line: str) -> Iterator[str]:
    """Spell each command of a line in one way, without what leads it."""
    for node in _nodes(_PARSER.parse(line.encode("utf-8", "replace")).root_node):
        if node.type == "command":
            words = [(child.text or b"").decode().strip("'\"") for child in node.children]
            command = " ".join(words)
            while prefix := _PREFIX.match(command):
                command = command[prefix.end() :]
            if script := _SHELL_SCRIPT.match(command):
                yield from _commands_in(command[script.end() :])
            yield _BUN_SCRIPT.sub("bun run ", _EARLY_OPTIONS.sub(r"\1", command))


def _nodes(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        yield (node := pending.pop())
        pending += node.children
