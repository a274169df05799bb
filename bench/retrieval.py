"""Whether a search finds the right memory, and says nothing when there is none."""

from __future__ import annotations

import json
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from bench.harness import Cell, Settings, Table, share
from bench.mcp_client import serving

_OWN = Path(__file__).parent / "data" / "retrieval"

Scores = Iterator[tuple[str, str, str]]
"""A data set, a measure, and the share that met it."""


class LanguageCase(NamedTuple):
    language: str
    title: str
    on_topic: list[str]
    off_topic: str


def in_other_languages() -> list[LanguageCase]:
    lines = (_OWN / "languages.txt").read_text(encoding="utf-8").splitlines()
    rows = (line.split(" | ") for line in lines)
    return [LanguageCase(code, title, asked, other) for code, title, *asked, other in rows]


class _Store:
    """Written here rather than by either product, so that both read the very same files."""

    def __init__(self, settings: Settings, bin: Path) -> None:
        self._settings, self._bin = settings, bin
        self._repo = settings.new_repo("retrieval")
        self.folder = self._repo / ".legendary" / "memories"
        self.folder.mkdir(parents=True)
        self._names: dict[str, str] = {}

    def add(self, memories: Sequence[dict[str, Any]]) -> _Store:
        for memory in memories:
            # Their own ids could give the answer away.
            own = f"mem-{(len(self._names) + 1) * 2654435761 % 2**32:08x}"
            self._names[own] = memory["id"]
            kind = "episode" if memory.get("triggers") else "decision"
            fields = {**memory, "id": own, "type": kind, "source": "human"}
            body = fields.pop("body")
            lines = [f"{key}: {json.dumps(v, ensure_ascii=False)}" for key, v in fields.items()]
            (self.folder / f"{own}.md").write_bytes(
                "\n".join(["---", *lines, "---", body]).encode()
            )
        return self

    def top_five(self, query: str) -> list[str]:
        program = self._bin / "legendary"
        self._settings.run([program, "reindex", "--repo", self._repo])
        found = self._settings.run(
            [program, "search", "--repo", self._repo, "-k", "5", "--", query]
        )
        return [self._names[memory["id"]] for memory in json.loads(found)]

    def questions(self, name: str) -> Scores:
        answerable = _load(_OWN / "on-topic.json").get(name, [])
        with serving(self._settings, self._bin, self._repo) as server:
            found = [
                any(word.lower() in m["title"].lower() for m in server.call("recall", query=query))
                for query, word in answerable
            ]
            if found:
                yield name, "on-topic questions answered", share(sum(found), len(found))
            if paraphrases := _load(_OWN / "paraphrases.json").get(name):
                hits = named = 0
                for query, word in paraphrases:
                    titles, near = server.recall(query)
                    hits += word.lower() in "\n".join(titles).lower()
                    named += word.lower() in "\n".join(near).lower()
                score = share(hits, len(paraphrases)) + f", and {named} near" * bool(named)
                yield name, "held-out paraphrases answered", score
            for file, kind in (("off-topic", "off-topic"), ("held-out", "held-out off-topic")):
                queries = (_OWN / f"{file}.txt").read_text(encoding="utf-8").splitlines()
                silent = sum(not server.call("recall", query=query) for query in queries)
                yield name, f"{kind} questions with no answer", share(silent, len(queries))

    def languages(self) -> Scores:
        cases = in_other_languages()
        made = {"body": "", "created": "2026-01-01T09:00:00Z"}
        self.add([{"id": case.language, "title": case.title, **made} for case in cases])
        with serving(self._settings, self._bin, self._repo) as server:
            found = [c.title in server.recall(query)[0] for c in cases for query in c.on_topic]
            silent = sum(not server.recall(case.off_topic)[0] for case in cases)
        name = f"{len(cases)} languages"
        yield name, "other forms of a word found", share(sum(found), len(found))
        yield name, "off-topic questions with no answer", share(silent, len(cases))


def run(settings: Settings) -> list[Table]:
    ours = list(_scores(settings, settings.bin))
    theirs: list[Cell] = [None] * len(ours)
    if settings.baseline_bin:
        theirs = [score for _, _, score in _scores(settings, settings.baseline_bin)]
    rows: list[list[Cell]] = [[*own, other] for own, other in zip(ours, theirs, strict=True)]
    method = (
        "The top five of `search` or `recall`. A bug report's title is searched among the earlier"
        " reports only, and counts as found if one that the tracker's users linked is listed; one"
        " that is folded behind another does not count. The sample and all questions are"
        " model-labelled. The rules and the floor were tuned on the three public sets and these"
        " questions, except the held-out ones. Near titles are counted apart."
    )
    return [Table("Retrieval", ["Data", "Measure", "Result", "Baseline"], rows, method)]


def _scores(settings: Settings, bin: Path) -> Scores:
    yield from _Store(settings, bin).add(_load(_OWN / "sample.json")).questions("sample")
    yield from _Store(settings, bin).languages()
    if settings.data:
        yield from _noisy_folder(_Store(settings, bin), _load(settings.data / "noisy-folder.json"))
        yield from _bugs(_Store(settings, bin), _load(settings.data / "duplicate-bugs.json"))
        store = _Store(settings, bin)
        for path in (settings.data / "agent-memories").glob("*.md"):
            shutil.copyfile(path, store.folder / path.name)
        yield from store.questions("agent-memories")


def _noisy_folder(store: _Store, data: dict[str, Any]) -> Scores:
    found = set(store.add(data["memories"]).top_five(data["query"])) & set(data["relevant"])
    yield "noisy-folder", "relevant memories found", share(len(found), len(data["relevant"]))
    yield from store.questions("noisy-folder")


def _bugs(store: _Store, data: dict[str, Any]) -> Scores:
    linked = {query["id"]: set(query["relevant"]) for query in data["queries"]}
    first = listed = 0
    for report in data["docs"]:
        if wanted := linked.get(report["id"]):
            found = store.top_five(report["title"])
            first += not wanted.isdisjoint(found[:1])
            listed += not wanted.isdisjoint(found)
        store.add([report])
    yield "duplicate-bugs", "hit@5", share(listed, len(linked))
    yield "duplicate-bugs", "hit@1", share(first, len(linked))
    yield from store.questions("duplicate-bugs")


def _load(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))
