"""Results as Markdown: on the terminal, as a page of their own, and inside a written page."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from bench.harness import Cell, Table
from bench.report.results import Result

_BLOCK = re.compile(r"^(<!-- bench:([\w.]+) -->)$.*?^(<!-- /bench -->)$", re.M | re.S)


def cell(value: Cell) -> str:
    if value is None:
        return "–"
    return f"{value:,}" if isinstance(value, int | float) else " ".join(value.split())


def table(shown: Table) -> str:
    def line(cells: Sequence[Cell]) -> str:
        return "| " + " | ".join(cell(each).replace("|", "\\|") for each in cells) + " |"

    rows: list[Sequence[Cell]] = [shown.columns, ["---"] * len(shown.columns), *shown.rows]
    return _paragraphs(f"**{shown.title}**", "\n".join(map(line, rows)), shown.method)


def section(result: Result) -> str:
    body = _figures(result) if result.status == "ok" else f"{result.status}: {result.reason}"
    return _paragraphs(f"## {result.name}", body) + "\n"


def summary(results: Sequence[Result]) -> str:
    rows: list[list[Cell]] = [[r.name, r.status, r.seconds, r.reason[:200]] for r in results]
    return table(Table("Runs", ["Benchmark", "Outcome", "Seconds", "Why"], rows))


def page(results: Sequence[Result], plots: Mapping[str, Sequence[str]]) -> str:
    parts = ["# Benchmark results", _machines(results), summary(results)]
    for result in results:
        parts += [section(result).strip(), *(f"![]({name})" for name in plots[result.name])]
    return _paragraphs(*parts) + "\n"


def fill(text: str, results: Sequence[Result]) -> tuple[str, list[str]]:
    """The text with its marked blocks rewritten, and the markers that had to be left as they were.

    `<!-- bench:NAME -->` takes all of a benchmark's tables, `bench:NAME.2` only its second, and
    `bench:machine` the hardware and versions. Each block ends at `<!-- /bench -->`.
    """
    measured = [result for result in results if result.status == "ok"]
    blocks = {"machine": _machines(measured)}
    for result in measured:
        blocks[result.name] = _figures(result)
        for number, each in enumerate(result.tables, 1):
            blocks[f"{result.name}.{number}"] = _paragraphs(table(each), _source(result))
    unfilled = []

    def filled(found: re.Match[str]) -> str:
        opening, name, closing = found.groups()
        # A second opening means that this one was never closed, and prose lies between them.
        if not blocks.get(name) or found[0].count("<!-- bench:") > 1:
            unfilled.append(name)
            return found[0]
        return _paragraphs(opening, blocks[name], closing)

    return _BLOCK.sub(filled, text), unfilled


def _figures(result: Result) -> str:
    return _paragraphs(*map(table, result.tables), _source(result))


def _source(result: Result) -> str:
    facts = result.provenance
    command = f"python -m bench {result.name}{' --quick' * facts['quick']} --seed {facts['seed']}"
    return f"From `{command}`, at commit `{facts['commit']}` on {facts['date'][:10]}."


def _machines(results: Sequence[Result]) -> str:
    """One sentence, unless the results come from different machines or versions."""
    users: dict[str, list[str]] = {}
    for result in results:
        facts, hardware = result.provenance, result.provenance["hardware"]
        memory = f", {hardware['memory_gb']} GB" if hardware["memory_gb"] else ""
        versions = ", ".join(f"{name} {number}" for name, number in facts["versions"].items())
        text = f"{hardware['processor']}, {hardware['cores']} cores{memory}, {hardware['system']}"
        text += f"; {versions}, git {facts['git']}."
        if theirs := facts["baseline_versions"]:
            text += f" The baseline is legendary-mcp {theirs['legendary-mcp']}"
            text += f" on Python {theirs['python']}."
        users.setdefault(text, []).append(result.name)
    if len(users) == 1:
        return next(iter(users))
    return "\n".join(f"- {', '.join(names)}: {text}" for text, names in users.items())


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))
