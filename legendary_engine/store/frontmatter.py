"""Splits a memory file into YAML nodes and a body, forgiving what people type.

Nodes keep their positions, for messages and for edits, and are never turned into Python objects:
every scalar stays text, so `commit: 0123456` is not octal and no tag or alias is ever expanded.
"""

from __future__ import annotations

import re

import yaml

from legendary_engine.base.standins import Record
from legendary_engine.model import limits
from legendary_engine.model.memory import FileWarning
from legendary_engine.store.keys import MEMORY_KEYS, key_name

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)

_OPENING = re.compile(r"(?:[\s\ufeff]*\n)?([^\S\n]*)\ufeff*-{3,}+[^\S\n]*(?:\n|\Z)")
_CLOSING = re.compile(r"^([ \t]*+)(?:-{3,}+|\.{3})[^\S\n]*$", re.M)
_KEY = re.compile(r"( *)([A-Za-z][\w -]{0,40}?) *:(?: +|$)")
_ITEM = re.compile(r"( *)- +")
_QUOTED = re.compile(r"""(?:'(?:[^']|'')*+'|"(?:[^"\\]|\\.)*+")(?: +#.*)?\s*""", re.S)
_OTHER_YAML = re.compile(r"[|>][-+\d]*(?: +#.*)?\s*$|\*[\w-]+\s*$|&[\w-]+(?: |$)|#(?: |$)")
_NEEDS_QUOTES = re.compile(r""": |:$|\s#|^[][{}'"`@%*!&|>,#]|^[-?] """, re.M)
_COMMENT = re.compile(r"(?<! ) {2,}+#(?: |$)")
_MAYBE_COMMENT = re.compile(" # ")
# YAML rejects these, or counts them as line breaks where an editor does not.
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_LEAD = re.compile(r"^([ \t\xa0]*)((?:-[ \t\xa0]+)?(?:[\w-]+[ \t\xa0]*:[ \t\xa0]*)?)", re.M)
UNSPACED_KEY = re.compile(rf"^(?:{'|'.join(MEMORY_KEYS)}):(?=\S)", re.I | re.M)
_IN_BACKTICKS = re.compile(r"^( *(?:- +)?(?:\w+ *: +)?)`([^`']+)`(?= *$| +#)")
_BRACKETED_LEAD = re.compile(r"""\[[^][\n"']*+\] *+[^\s#]""")
_BARE_GLOB = re.compile(r"^( *(?:- +)?(?:\w+ *: +)?)(\*(?![\w-]+(?:\s|$))[^\s']*)")
_DOUBLE_QUOTED = re.compile(r"""(symbol["']? *: *)?"(?:[^"\\]|\\.)*+"?""", re.I)
_PATH_BACKSLASH = re.compile(r'\\(?!"|u[0-9a-fA-F]{4})')
_MAY_NEST_DEEPLY = re.compile(r"[*{?]|- +- |^ {%d}" % (limits.MAX_YAML_DEPTH // 2), re.M)  # noqa: UP031

_PATTERN_LISTS = ("triggers", "commands", "avoid")
_PROSE_KEYS = ("title", "deprecated_reason", "confirmed_reason", "transcript", *_PATTERN_LISTS)


class Unreadable(Exception):
    """Says why a file is not a memory, and on which line."""

    def __init__(self, problem: str, line: int = 1) -> None:
        super().__init__(problem)
        self.problem = problem
        self.line = line


class FrontMatter(Record):
    root: yaml.MappingNode
    lines: list[str]
    """The lines that were parsed: the file's own, with quotes added around prose."""
    offset: int
    """How many lines of the file come before these."""
    body: str
    warnings: tuple[FileWarning, ...]

    def line_of(self, node: yaml.Node) -> int:
        return self.offset + int(node.start_mark.line) + 1


def parse(text: str) -> FrontMatter:
    """Parses a memory file's text, which must have Unix line ends."""
    start, closing = _fences(text)
    offset = text.count("\n", 0, start)
    source = _UNPRINTABLE.sub("\ufffd", text[start : closing.start()])
    if "\t" in source or "\xa0" in source:
        source = _LEAD.sub(_with_plain_spaces, source)
    lines = UNSPACED_KEY.sub(r"\g<0> ", source).split("\n")[:-1]
    warnings = _quote_prose(lines, offset)
    root = _compose("\n".join(lines) + "\n", offset)
    if not isinstance(root, yaml.MappingNode):
        raise Unreadable("the front matter must be `key: value` lines, with a title", offset + 1)
    return FrontMatter(root, lines, offset, trim_body(text[closing.end() :]), tuple(warnings))


def trim_body(body: str) -> str:
    """Drops the blank lines around a body, but keeps the indentation of its first line."""
    body = body.rstrip()
    return body[body.rfind("\n", 0, len(body) - len(body.lstrip())) + 1 :]


def _fences(text: str) -> tuple[int, re.Match[str]]:
    """Finds where the front matter starts, and the line that ends it."""
    if not text.strip():
        raise Unreadable("the file is empty; restore it from git or delete it")
    if not (opening := _OPENING.match(text)):
        raise Unreadable("there is no front matter; start the file with a line of `---`")
    for closing in _CLOSING.finditer(text, opening.end()):
        if closing[1] in ("", opening[1]):
            return opening.end(), closing
    raise Unreadable("the front matter never ends; close it with a line of `---`")


def _with_plain_spaces(lead: re.Match[str]) -> str:
    """Replaces leading tabs by two spaces each, which puts a key under the one after `- `."""
    return (lead[1].replace("\t", "  ") + lead[2].replace("\t", " ")).replace("\xa0", " ")


def _compose(source: str, offset: int) -> yaml.Node | None:
    try:
        if (
            len(source) > limits.MAX_YAML_VALUES // 2
            or source.count("[") > limits.MAX_YAML_DEPTH // 2
            or _MAY_NEST_DEEPLY.search(source)
        ):
            _check_limits(source, offset)
        node: yaml.Node | None = yaml.compose(source, _Loader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        if error.context_mark and (not mark or mark.line >= source.count("\n")):
            mark = error.context_mark  # an unclosed quote is only noticed at the very end
        problem = f"invalid YAML ({error.problem}); check the indentation, and quote the value"
        raise Unreadable(problem, offset + (mark.line if mark else 0) + 1) from None
    except (yaml.YAMLError, UnicodeError) as error:
        raise Unreadable(f"invalid YAML ({type(error).__name__})", offset + 1) from None
    return node


def _check_limits(source: str, offset: int) -> None:
    """Refuses YAML that is too deep or large, before composing it can overflow the C stack."""
    depth = aliases = values = 0
    for event in yaml.parse(source, _Loader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        aliases += isinstance(event, yaml.AliasEvent)
        values += isinstance(event, yaml.NodeEvent)
        line = offset + (event.start_mark.line if event.start_mark else 0) + 1
        if depth > limits.MAX_YAML_DEPTH:
            raise Unreadable(f"YAML nested past the limit of {limits.MAX_YAML_DEPTH} levels", line)
        if aliases > limits.MAX_YAML_ALIASES:
            raise Unreadable(f"YAML aliases past the limit of {limits.MAX_YAML_ALIASES}", line)
        if values > limits.MAX_YAML_VALUES:
            raise Unreadable(f"YAML values past the limit of {limits.MAX_YAML_VALUES:,}", line)


def _quote_prose(lines: list[str], offset: int) -> list[FileWarning]:
    """Puts quotes around titles, triggers, tags and paths that YAML would reject or cut short."""
    warnings = []
    margin = next((len(found[1]) for line in lines if (found := _KEY.match(line))), 0)
    key, number = "", 0
    while number < len(lines):
        line = lines[number]
        lead = None
        if line[margin : margin + 1].isalpha() and (lead := _KEY.match(line)):
            key = key_name(lead[2])
        elif key in _PATTERN_LISTS or (key == "tags" and "#" in line):
            lead = _ITEM.match(line)
        if key == "anchors" and ("*" in line or "\\" in line or "`" in line):
            lines[number] = _with_literal_paths(line)
        is_prose = key in _PROSE_KEYS or (key == "tags" and "#" in line)
        if not lead or not is_prose or not line[lead.end() :].strip():
            number += 1
            continue
        end = _end_of_value(lines, number, len(lead[1]))
        value = "\n".join(lines[number:end])[lead.end() :]
        may_be_list = key in (*_PATTERN_LISTS, "tags") and lead.re is _KEY
        is_list = may_be_list and value.startswith("[") and not _BRACKETED_LEAD.match(value)
        has_items = may_be_list and any(map(_ITEM.match, lines[number + 1 : number + 2]))
        if value.startswith("#") and (has_items or _OTHER_YAML.match(value)):
            end = number + 1  # only a comment: the value is on the lines below
        elif not is_list and _is_loose_prose(value):
            quoted, unclear = _quoted(value, keep_unclear=key not in (*_PATTERN_LISTS, "tags"))
            lines[number:end] = (line[: lead.end()] + quoted).split("\n")
            if unclear and key != "tags":
                problem = f"` # ` in {key} may be text or a comment; put the text in quotes"
                warnings.append(FileWarning(offset + number + 1, problem))
        number = end
    return warnings


def _with_literal_paths(line: str) -> str:
    r"""Protects paths from YAML, to which `*.py` is an alias and "src\new.py" has a line break."""

    def forward_slashes(quoted: re.Match[str]) -> str:
        path, separator, symbol = quoted[0].partition("::")
        return quoted[0] if quoted[1] else _PATH_BACKSLASH.sub("/", path) + separator + symbol

    line = _IN_BACKTICKS.sub(r"\1'\2'", _DOUBLE_QUOTED.sub(forward_slashes, line))
    return _BARE_GLOB.sub(r"\1'\2'", line)


def _end_of_value(lines: list[str], start: int, indent: int) -> int:
    end = start + 1
    for number in range(start + 1, len(lines)):
        content = lines[number].lstrip(" ")
        if content and len(lines[number]) - len(content) <= indent:
            break
        if content and not content.startswith("#"):
            end = number + 1
    return end


def _is_loose_prose(value: str) -> bool:
    if _QUOTED.fullmatch(value) or _OTHER_YAML.match(value.partition("\n")[0]):
        return False
    unclosed = value[0] in "'\"" and value.count(value[0]) == 1
    return not unclosed and bool(_NEEDS_QUOTES.search(value))


def _quoted(value: str, keep_unclear: bool) -> tuple[str, bool]:
    """Quotes a value up to its comment, and tells whether it was unclear where that starts.

    `#12` is text and `  # note` a comment, but ` # note` could be either. A title then keeps the
    words, while a trigger drops them, since its shorter form matches under both readings.
    """
    last_line = value.rfind("\n") + 1
    comment = _COMMENT.search(value, last_line)
    unclear = None if comment else _MAYBE_COMMENT.search(value, last_line)
    cut = comment or (None if keep_unclear else unclear)
    text = value[: cut.start() if cut else None].rstrip()
    return "'" + text.replace("'", "''") + "'" + value[len(text) :], bool(unclear)
