"""Reads source with tools that share nothing with the product: compilers, Pygments and ctags."""

import ast
import json
import re
import shutil
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from pygments import token as pygments
from pygments.lexers import get_lexer_by_name

from bench.harness import Settings, Unavailable

_LEXERS = Path(__file__).with_name("lexers")
_COMPILERS = {
    **dict.fromkeys(("javascript", "typescript", "tsx"), ("node", "typescript.js")),
    "ruby": ("ruby", "ruby.rb"),
    "php": ("php", "php.php"),
}
_KINDS = {
    pygments.Comment.Preproc: "directive",
    pygments.Comment.PreprocFile: "directive",
    pygments.String.Doc: "comment",
    pygments.Comment: "comment",
    pygments.String: "string",
    pygments.Number: "number",
    pygments.Name: "name",
    pygments.Keyword: "keyword",
    pygments.Operator: "operator",
    pygments.Punctuation: "operator",
    pygments.Error: "error",
}
_FUNCTIONS = {"function", "func", "method", "singletonMethod"}
_VARIABLES = {"constant", "variable", "var", "property", "field", "member"}
_TEST = re.compile(r"\w*(?:TEST|BENCHMARK)\w*\(")
_MISTAKES = {
    "kotlin": r"[{(,] *NAME\b[^{]*->|\bfor \(.*NAME",  # parameters of lambdas and loops
    "c_sharp": r"\bwhere \w+ :.*\bNAME\b|^using NAME =",  # constraints and imports
    "rust": r"'static NAME",
    "bash": r"NAME(?<==)\(",  # an array, which it takes for a function called `name=`
    "ruby": r"^ *(?=[a-z])NAME = ",
}
"""Lines on which ctags takes a mention of a name for its definition."""
_NOT_DEFINITIONS = {"package", "packageName", "namespace", "heredoc", "alias", "unknown"}
_MODIFIERS = r"^[ \t]*((@?[a-zA-Z]+(\([a-z]+\)|\[[a-z]+\])?) +)*"
_CTAGS = (
    *("--output-format=json", "--fields=+nelK", "--extras=-{anonymous}", "--sort=no", "-f", "-"),
    *("--map-Sh=+.bash", "--languages=-RSpec,Rake", "--kinds-Rust=-c"),
    # ctags has no parser for these two, so it goes by the keyword that a line begins with.
    *("--langdef=SwiftLines", "--map-SwiftLines=.swift", "--langdef=ScalaLines"),
    "--map-ScalaLines=.scala",
    *(
        f"--regex-{language}Lines=/{_MODIFIERS}({keywords}) +([A-Za-z][A-Za-z0-9_]*)/\\5/{kind}/x"
        "{exclusive}"
        for language, keywords, kind in (
            ("Swift", "func", "f,function"),
            ("Swift", "class|struct|enum|protocol|actor|typealias", "t,type"),
            ("Scala", "def", "f,function"),
            ("Scala", "class|object|trait|enum|type", "t,type"),
        )
    ),
)


Tag = tuple[str, str, int, int]
"""A name, its kind, its first line, and its last or else 0."""


class Token(NamedTuple):
    kind: str
    text: str
    start: int


class Listed(NamedTuple):
    """A definition that a judge lists, from the line of its name to its last line."""

    name: str
    is_function: bool
    first: int
    last: int


@dataclass
class Source:
    """A file as its judge reads it."""

    language: str
    name: str
    text: str
    tokens: list[Token]
    definitions: list[Listed]
    lexed_lines: int = 0
    """How far the lexer came without an error. Beyond, its tokens are not to be trusted."""

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    def line_of(self, token: Token) -> int:
        return bisect_right(self.line_starts, token.start)

    def within(self, listed: Listed) -> list[Token]:
        start, end = self.line_starts[listed.first - 1], self.line_starts[listed.last]
        start = max(start, self.text.find(listed.name, start, self.line_starts[listed.first]))
        if self.text[self.line_starts[listed.first - 1] : start].lstrip().startswith("typedef"):
            end = self.text.rfind("}", start, end) + 1 or end  # `} b;` is another definition
        first, last = (bisect_left(self.tokens, at, key=lambda t: t.start) for at in (start, end))
        return self.tokens[first:last]


def read(settings: Settings, language: str, paths: list[Path]) -> Iterator[Source]:
    """Yields each file that its judge can read from end to end."""
    reports: list[dict[str, Any]] = [{} for _ in paths]
    if language in _COMPILERS:
        program, script = _COMPILERS[language]
        printed = settings.run([_installed(program), _LEXERS / script, *paths])
        reports = [json.loads(line) for line in printed.split("\n")[:-1]]
    needs_tags = language != "python" and "definitions" not in reports[0]
    tags = tags_of(settings, paths) if needs_tags else {}
    for path, report in zip(paths, reports, strict=True):
        text = path.read_bytes().decode()
        source = lexed(language, path.name, text, report.get("tokens"))
        if language == "python":
            source.definitions = list(_python_definitions(text))
            source.tokens = _with_docstrings_as_comments(source)
        else:
            source.definitions = _listed(source, report.get("definitions", tags.get(str(path), [])))
        if "".join(token.text for token in source.tokens) == text:
            yield source


def lexed(language: str, name: str, text: str, pairs: list[tuple[str, str]] | None) -> Source:
    """Makes a source with no definitions from kinds and texts, by default those of Pygments."""
    pairs = pairs or list(_pygments_tokens(language, text))
    starts = accumulate((len(piece) for _, piece in pairs), initial=0)
    tokens = [Token(kind, piece, at) for (kind, piece), at in zip(pairs, starts, strict=False)]
    source = Source(language, name, text, tokens, [])
    errors = [source.line_of(token) for token in tokens if token.kind == "error"]
    source.lexed_lines = min(errors, default=len(source.line_starts)) - 1
    return source


def _listed(source: Source, tags: list[Tag]) -> list[Listed]:
    """Completes the tags. Drops local variables, which are not symbols, and ctags' known errors."""
    found: list[Listed] = []
    lines = source.text.split("\n")
    for name, kind, first, last in sorted(tags, key=lambda tag: tag[2]):
        line = lines[first - 1]
        outermost = next((above for above in lines[first - 1 :: -1] if above[:1].isalpha()), "")
        is_inside = _TEST.match(outermost) or any(
            other.is_function and other.first < first <= other.last for other in found
        )
        is_local = kind in _VARIABLES and is_inside
        pattern = _MISTAKES.get(source.language, "(?!)").replace("NAME", re.escape(name))
        if is_local or re.search(pattern, line):
            continue
        if (
            last := last
            or (first if kind == "enumerator" else 0)
            or _last_line(source, name, first)
        ):
            # ctags calls every `TEST(Cart, Adds)` by the name of the macro.
            test = re.match(_TEST.pattern + r"(?:\w+, *)?(\w+)\)", line)
            found.append(Listed(test[1] if test else name, kind in _FUNCTIONS, first, last))
    return found


def _installed(program: str) -> str:
    if found := shutil.which(program):
        return found
    raise Unavailable(f"{program} is not installed")


def _pygments_tokens(language: str, text: str) -> Iterator[tuple[str, str]]:
    lexer = get_lexer_by_name(language.replace("_", ""))
    for _, kind, piece in lexer.get_tokens_unprocessed(text):
        families = (_KINDS[family] for family in reversed(kind.split()) if family in _KINDS)
        yield next(families, "other" if piece.strip() else "space"), piece


def _python_definitions(text: str) -> Iterator[Listed]:
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            is_function = not isinstance(node, ast.ClassDef)
            yield Listed(node.name, is_function, node.lineno, node.end_lineno or node.lineno)
        for child in node.body if isinstance(node, ast.Module | ast.ClassDef) else ():
            if isinstance(child, ast.Assign) and isinstance(name := child.targets[0], ast.Name):
                yield Listed(name.id, False, child.lineno, child.end_lineno or child.lineno)


def _with_docstrings_as_comments(source: Source) -> list[Token]:
    """Pygments knows a docstring only by its triple quotes."""
    owners = ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef
    lines = {
        node.body[0].lineno
        for node in ast.walk(ast.parse(source.text))
        if isinstance(node, owners) and ast.get_docstring(node) is not None
    }
    return [
        t._replace(kind="comment") if t.kind == "string" and source.line_of(t) in lines else t
        for t in source.tokens
    ]


def tags_of(settings: Settings, paths: list[Path]) -> dict[str, list[Tag]]:
    tags = defaultdict(list)
    for line in settings.run([_installed("ctags"), *_CTAGS, *paths]).split("\n")[:-1]:
        tag = json.loads(line)
        kind = tag["kind"]
        is_named = not tag["name"].startswith("<") and tag["name"] != "_"
        if is_named and kind not in _NOT_DEFINITIONS:
            tags[tag["path"]].append((tag["name"], kind, tag["line"], tag.get("end", 0)))
    return tags


def _last_line(source: Source, name: str, first: int) -> int:
    """Finds a definition's end by brackets and indentation; 0 if its name is not in code."""
    lines, start = source.text.split("\n"), source.line_starts[first - 1]
    code = [t for t in source.tokens if t.start >= start and t.kind not in ("space", "comment")]
    heading = "".join(
        t.text for t in code[:60] if source.line_of(t) == first and t.kind != "string"
    )
    if name not in heading:
        return 0
    margin = len(lines[first - 1]) - len(lines[first - 1].lstrip())
    depth, last = 0, first
    for token in code:
        line = source.line_of(token)
        is_outside = token.start - source.line_starts[line - 1] <= margin and token.text != "{"
        if depth < 0 or (line > last and not depth and is_outside):
            break
        if token.kind not in ("string", "directive"):
            depth += sum((c in "([{") - (c in ")]}") for c in token.text)
        last = line if depth >= 0 else last
        # Pygments takes the `#` of `$((10#$n))` for a comment, which hides brackets.
        if source.language == "bash" and lines[line - 1] == " " * margin + "}":
            break
    return last
