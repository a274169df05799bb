"""Turns a place that someone names into an anchor, or refuses it with the nearest choices."""

import os
import re
from collections.abc import Iterable

from legendary_engine.anchors.sources import inside, read_source
from legendary_engine.anchors.syntax.definitions import Definition
from legendary_engine.anchors.syntax.plain_text import MAX_LINES
from legendary_engine.anchors.verdicts.missing_files import judge_without_content, matches_a_file
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.anchors.verdicts.outline_cache import outline_cache
from legendary_engine.base import git
from legendary_engine.base.errors import GitError, Refused
from legendary_engine.base.layout import Layout
from legendary_engine.model.anchor_syntax import clean_path
from legendary_engine.model.memory import Anchor, Excerpt, Lines
from legendary_engine.model.path_patterns import is_glob

_CACHED_BYTES = 8_000_000
"""Of source. A syntax tree takes about twenty times as much."""
_CHOICES = 5
_PACKAGE_LINES = 200
_SCOPE = re.compile(r"::|#|\\|\.Companion\.")
_GENERICS = re.compile(r"<[\w\s,.?*<>]*?>(?=[.(]|$)")
_PARAMETERS = re.compile(r"\([^()]*\)$")
_OPERATOR = re.compile(r"\boperator +(?!\w)")
_ACCESS = re.compile(r"->|[)\]]\.|\[|\.\$")


class Binder:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._outline_of = outline_cache(_CACHED_BYTES)

    def outline(self, file: str) -> Outline | None:
        """Returns the outline of a file as it is on disk now."""
        data = read_source(self._layout, file)
        return None if data is None else self._outline_of(file, data)

    def bind(self, place: Anchor) -> Excerpt:
        """Returns the code at a place, with an anchor that lacks only its commit."""
        typed = clean_path(place.file)
        if not typed:
            raise Refused("an anchor needs a file; give its path from the root of the repository")
        file = inside(self._layout, typed)
        if file is None:
            raise Refused(f"{typed} is outside the work tree; anchor a file in {self._layout.root}")
        outline = self.outline(file)
        if outline is None:
            return self._bind_pattern(place, file + "/" * typed.endswith("/"))
        return bind_in(outline, place)

    def _bind_pattern(self, place: Anchor, file: str) -> Excerpt:
        is_folder = os.path.isdir(self._layout.path(file))
        if not (is_folder or (is_glob(file) and matches_a_file(self._layout, file))):
            raise Refused(self._why_missing(file))
        if place.symbol or place.lines:
            raise Refused(
                f"{file} is not one file; name a file in it, or drop the symbol and lines"
            )
        return Excerpt("", 1, Anchor(file.rstrip("/") + "/" if is_folder else file))

    def _why_missing(self, file: str) -> str:
        found = judge_without_content(self._layout, Anchor(file))
        if found.verdict == "unverified":
            return f"{file} cannot be anchored, since {found.reason}; anchor its folder instead"
        try:
            paths = git.work_tree_files(self._layout.root)
        except GitError:  # they are only needed for suggestions
            paths = []
        choices = {*paths, *(os.path.dirname(path) + "/" for path in paths if "/" in path)}
        name = os.path.basename(file)
        nearest = sorted(path for path in paths if os.path.basename(path) == name)
        nearest += _closest(file, choices)
        present = [path for path in nearest if os.path.exists(self._layout.path(path))]
        problem = f"{file} matches no file" if is_glob(file) else f"{file} does not exist"
        return f"{problem}; " + (_offer(present) or "give a path from the root of the repository")


def bind_in(outline: Outline, place: Anchor) -> Excerpt:
    """Returns the code at a place in one version of its file."""
    # The lines of a saved anchor say where its symbol once stood, and need not hold it now.
    is_saved = bool(place.symbol and outline.language and (place.fingerprint or place.content_hash))
    saved, lines = (outline.locate(place), None) if is_saved else (None, place.lines)
    if lines:
        _require_lines(outline, lines)
    if place.symbol and (outline.language or not place.lines):
        symbol = place.symbol.strip()
        return outline.excerpt_of(saved or _choose(outline, symbol, lines))
    if excerpt := outline.excerpt_at(place.lines):
        return excerpt
    raise Refused(f"{place.label} is blank; choose lines that hold something")


def _require_lines(outline: Outline, lines: Lines) -> None:
    first, last = lines
    file, count = outline.file, len(outline.lines)
    if not count:
        raise Refused(f"{file} has no lines of text; anchor the whole file")
    if count > MAX_LINES:
        raise Refused(f"{file} has over {MAX_LINES:,} lines; anchor the whole file")
    if not 1 <= first <= last:
        raise Refused(f"{file} has no lines {first}-{last}; count from 1, first line first")
    if last > count:
        nearest = f"{file}:{first if first <= count else 1}-{count}"
        has = f"{count} line" + "s" * (count != 1)
        raise Refused(f"{file} has {has}, so {first}-{last} is past its end; try {nearest}")


def _choose(outline: Outline, symbol: str, lines: Lines | None) -> Definition:
    spellings = (symbol, *(_without_package(outline, each) for each in _spellings(symbol)))
    spelling = next(filter(outline.meant_by, spellings), None)
    if spelling is None:
        members = _explicit_implementations(outline, spellings[-1])
        members = [d for d in members if not lines or d.lines[0] <= lines[0] <= d.lines[1]]
        if len(members) != 1:
            raise Refused(_why_undefined(outline, symbol))
        spelling, lines = members[0].symbol, members[0].lines
    found = outline.meant_by(spelling)
    if lines:
        found = _meant_on_lines(outline, spelling, lines)
    constructors = {f"{d.symbol}.{d.name}" for d in found}
    found = [d for d in found if d.kind != "field" and d.symbol not in constructors] or found
    if len({d.symbol for d in found}) == 1:  # a method wins over a field of the same name
        found = [d for d in found if d.kind != "variable"] or found
    if len(found) == 1:
        return found[0]
    # No line tells apart the namesakes of a minified file, so they are watched together.
    is_one_place = lines and len({(d.symbol, d.lines) for d in found}) == 1
    if is_one_place and outline.symbols and (joined := outline.symbols.together(found[0].symbol)):
        return joined
    cure = _offer(_labels(outline, found, with_lines=False), 2 * _CHOICES)
    raise Refused(f"{symbol} is ambiguous in {outline.file}; {cure}")


def _explicit_implementations(outline: Outline, symbol: str) -> list[Definition]:
    """Finds C#'s `void IList.Clear()` from `IList.Clear`. Its symbol names only its class."""
    if "." not in symbol or not outline.language or outline.language.name != "c_sharp":
        return []
    *scopes, interface, name = symbol.split(".")
    heading = re.compile(rf"[^{{=]* {re.escape(interface)} (< .* > )?\. {re.escape(name)} ")
    symbols = dict.fromkeys(d.symbol for d in outline.abbreviated_by(".".join([*scopes, name])))
    parts = (part for each in symbols for part in outline.parts(each))
    return [part for part in parts if heading.match(" ".join(outline.tokens(part)))]


def _meant_on_lines(outline: Outline, symbol: str, lines: Lines) -> list[Definition]:
    """Finds what a symbol means on some lines, with any of its scopes left out, or refuses."""
    found = outline.meant_by(symbol)
    *scopes, name = symbol.split(".")
    there = _on_lines(outline, found, lines)
    # A class's own heading may also hold its constructor.
    is_heading = re.search(rf"\bclass {re.escape(name)}\b", outline.lines[lines[0] - 1])
    if not (there and (is_heading or any(d.lines == lines for d in there))):
        others = [d for d in outline.abbreviated_by(name) if {*scopes} <= {*d.symbol.split(".")}]
        there = _on_lines(outline, found + others, lines)
    if there:
        return [d for d in there if d.symbol == symbol] or there
    where = f"line {lines[0]}" if lines[0] == lines[1] else "lines {}-{}".format(*lines)
    parts = [part for each in found for part in outline.parts(each.symbol)]
    offer = _offer(_labels(outline, parts, with_lines=True))
    raise Refused(f"{outline.file} does not define {symbol} on {where}; {offer}")


def _on_lines(outline: Outline, found: list[Definition], lines: Lines) -> list[Definition]:
    """Narrows definitions to those on some lines, and each to its one part there if it has more."""

    def fit(definition: Definition) -> tuple[int, bool]:
        first, last = definition.lines
        return min(last, lines[1]) - max(first, lines[0]), first == lines[0]

    choices = []
    for symbol in dict.fromkeys(d.symbol for d in found):
        parts = [part for part in outline.parts(symbol) if fit(part)[0] >= 0]
        for whole in outline.named(symbol):
            own = [part for part in parts if outline.is_part_of(part, whole)]
            parts = [part for part in parts if part not in own]
            is_all = len(own) > 1 or (own and outline.is_part_of(whole, own[0]))
            choices += [whole] if is_all else own
        choices += parts
    best = max(map(fit, choices), default=None)
    choices = [choice for choice in choices if fit(choice) == best]
    # Of namesakes inside one another, the line means the innermost.
    innermost = max((d.lines[0] for d in choices), default=0)
    return [d for d in choices if lines[0] != lines[1] or d.lines[0] == innermost]


def _labels(outline: Outline, found: list[Definition], *, with_lines: bool) -> list[str]:
    return [
        f"{outline.file}::{d.symbol}" + ":{}-{}".format(*d.lines) * bool(with_lines or d.signature)
        for d in found
    ]


def _spellings(symbol: str) -> list[str]:
    """Lists ever looser readings of `Cart<T>::add(int)`, `(*Cart).Add`, `a[0].b` or `## A`.

    The strict ones come first, since brackets may be the name of an operator.
    """
    scoped = _GENERICS.sub("", _SCOPE.sub(".", symbol.lstrip("(*#\\ ")))
    bare = _PARAMETERS.sub("", scoped)
    return [_OPERATOR.sub("operator", scoped), bare, _ACCESS.sub(".", bare)]


def _without_package(outline: Outline, symbol: str) -> str:
    """Strips the leading parts that the file declares as its package or namespace."""
    for line in outline.lines[:_PACKAGE_LINES]:
        keyword, _, rest = line.strip().partition(" ")
        if keyword in ("package", "namespace"):
            package = _SCOPE.sub(".", rest.partition("{")[0].strip(" ;"))
            symbol = symbol.removeprefix(f"{package}.")
    return symbol


def _why_undefined(outline: Outline, symbol: str) -> str:
    file, syntax = outline.file, outline.syntax
    instead = f"anchor lines, as in {file}:1-{len(outline.lines) or 1}, or the whole file"
    if outline.is_binary:
        return f"{file} is not text, or is UTF-16 with no byte order mark; anchor the whole file"
    if syntax is None:
        cause = "is too large or odd to parse" if outline.language else "is in no known language"
        return f"{file} {cause}, so {symbol} cannot be found in it; {instead}"
    name = _spellings(symbol)[-1].rpartition(".")[2]
    defined = outline.definitions
    similar = _closest(name, {d.name for d in defined})
    nearest = [d.symbol for close in similar for d in defined if d.name == close]
    nearest += _closest(symbol, {d.symbol for d in defined})
    offer = _offer(nearest)
    if defined and not offer:
        offer = "it defines " + ", ".join(d.symbol for d in defined[: 2 * _CHOICES])
    damage = " (it has a syntax error)" if syntax.is_damaged_around(name) else ""
    return f"{file} does not define {symbol}{damage}; {offer or instead}"


def _closest(typed: str, choices: Iterable[str]) -> list[str]:
    from rapidfuzz import fuzz, process

    ranked = process.extract(
        typed, sorted(choices), scorer=fuzz.ratio, processor=str.lower, score_cutoff=60
    )
    return [choice for choice, *_ in ranked]


def _offer(choices: list[str], limit: int = _CHOICES) -> str:
    distinct = list(dict.fromkeys(choices))[:limit]
    return f"did you mean {' or '.join(distinct)}?" if distinct else ""
