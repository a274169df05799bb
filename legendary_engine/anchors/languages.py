"""The table of languages. Adding one takes an entry here and a file in tests/fixtures/languages."""

from __future__ import annotations

from legendary_engine.records import Record


class Language(Record):
    name: str
    suffixes: str
    definitions: dict[str, str]
    """Node types that define a symbol, each with the kind of thing that it defines."""
    grammar: str = ""
    """`module.function` of the wheel, if not `tree_sitter_<name>.language`."""
    dialect: str = ""
    """The module of `dialects` that knows more than this table can say."""
    literals: str = ""
    """Node types that are taken whole, white space and all."""
    wrappers: str = ""
    """Node types that belong to the definition inside them, such as `export`."""
    prefixes: str = ""
    """Node types that belong to the definition after them, such as attributes."""
    blocks: str = ""
    """Node types whose extent is given by indentation."""
    directives: tuple[str, ...] = ()
    """How the comments begin that change what is built or run."""
    overloads: bool = False
    """Whether functions that share a name are separate things."""
    line_breaks: bool = False
    """Whether a line break can end a statement, where the dialect does not mark those ends."""


def _kinds(**node_types: str) -> dict[str, str]:
    return {name: kind.rstrip("_") for kind, names in node_types.items() for name in names.split()}


LANGUAGES = (
    Language(
        "python",
        ".py .pyi .pyw",
        _kinds(
            function="function_definition",
            class_="class_definition",
            variable="assignment augmented_assignment",
            type="type_alias_statement",
        ),
        dialect="python",
        wrappers="decorated_definition",
    ),
)

_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes.split()}
_BY_INTERPRETER = {"python": ".py", "node": ".js", "ruby": ".rb", "sh": ".sh", "bash": ".sh"}


def language_of(file: str, data: bytes = b"") -> Language | None:
    """By the file's suffix, or by the shebang of a script that has none."""
    name = file.rpartition("/")[2]
    if "." in name:
        return _BY_SUFFIX.get(name[name.rindex(".") :].lower())
    if data.startswith(b"#!"):
        for word in data[:200].partition(b"\n")[0].decode("latin-1").split():
            if suffix := _BY_INTERPRETER.get(word.rpartition("/")[2].rstrip("0123456789.")):
                return _BY_SUFFIX.get(suffix)
    return None
