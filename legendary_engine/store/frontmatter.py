"""Splits a memory file into YAML nodes and a body, forgiving what people type.

Nodes keep their positions, for messages and for edits, and are never turned into Python objects:
every scalar stays text, so `commit: 0123456` is not octal and no tag or alias is ever expanded.
"""

from __future__ import annotations

import re

import yaml

from legendary_engine import limits
from legendary_engine.model import Flaw
from legendary_engine.records import Record

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)

_FENCES = re.compile(r"\A\s*?^[ \t]*-{3,}[ \t]*\n(.*?)^(?:-{3,}|\.{3})[ \t]*$", re.M | re.S)
_KEY = re.compile(r"( *)([A-Za-z][\w -]{0,40}?) *:(?: +|$)")
_ITEM = re.compile(r"( *)- +")
_QUOTED = re.compile(r"""(?:'(?:[^']|'')*+'|"(?:[^"\\]|\\.)*+")(?: +#.*)?\s*""", re.S)
_OTHER_YAML = re.compile(r"[|>][-+\d]*(?: +#.*)?\s*$|\*[\w-]+\s*$|&[\w-]+(?: |$)|#(?: |$)")
_NEEDS_QUOTES = re.compile(r""": |:$|\s#|^[][{}'"`@%*!&|>,#]|^[-?] """, re.M)
# YAML rejects these, or counts them as line breaks where an editor does not.
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_ODD_SPACE = re.compile(r"^[ \t\xa0]*[\t\xa0]|(?<=^-)\t|(?<=:)[\t\xa0]", re.M)
_MAY_NEST_DEEPLY = re.compile(r"[*{?]|- +- |^ {%d}" % (limits.MAX_YAML_DEPTH // 2), re.M)  # noqa: UP031

_ALIASES = {"anchor": "anchors", "tag": "tags", "trigger": "triggers"}
_PROSE_KEYS = ("title", "deprecated_reason", "transcript", "triggers")


class Unreadable(Exception):
    """Why a file is not a memory, and on which line."""

    def __init__(self, problem: str, line: int = 1) -> None:
        super().__init__(problem)
        self.problem = problem
        self.line = line


class FrontMatter(Record):
    root: yaml.MappingNode
    lines: list[str]
    """What the nodes' positions refer to: the file's own lines, but for quotes put around prose."""
    offset: int
    """How many lines of the file come before these."""
    body: str
    flaws: tuple[Flaw, ...]

    def line_of(self, node: yaml.Node) -> int:
        return self.offset + int(node.start_mark.line) + 1


def key_name(key: str) -> str:
    name = key.strip().lower().replace("-", "_").replace(" ", "_")
    return _ALIASES.get(name, name)


def parse(text: str) -> FrontMatter:
    """`text` has Unix line ends."""
    fenced = _FENCES.match(text) if text.lstrip().startswith("---") else None
    if not fenced:
        raise Unreadable(_missing_fence(text))
    offset = text.count("\n", 0, fenced.start(1))
    source = _UNPRINTABLE.sub("\ufffd", fenced[1])
    if "\t" in source or "\xa0" in source:
        source = _ODD_SPACE.sub(lambda space: " " * len(space[0]), source)
    lines = source.split("\n")[:-1]
    flaws = _quote_prose(lines, offset)
    root = _compose("\n".join(lines) + "\n", offset)
    if not isinstance(root, yaml.MappingNode):
        raise Unreadable("the front matter must be `key: value` lines, with a title", offset + 1)
    return FrontMatter(root, lines, offset, trim_body(text[fenced.end() :]), tuple(flaws))


def trim_body(body: str) -> str:
    """Without blank lines around it, but with the indentation of its first line."""
    body = body.rstrip()
    return body[body.rfind("\n", 0, len(body) - len(body.lstrip())) + 1 :]


def _missing_fence(text: str) -> str:
    if not text.strip():
        return "the file is empty; restore it from git or delete it"
    if text.lstrip().startswith("---"):
        return "the front matter never ends; close it with a line of `---`"
    return "there is no front matter; start the file with a line of `---`"


def _compose(source: str, offset: int) -> yaml.Node | None:
    try:
        if source.count("[") > limits.MAX_YAML_DEPTH // 2 or _MAY_NEST_DEEPLY.search(source):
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
    """Composing recurses in C, so depth is measured first on the flat stream of events."""
    depth = aliases = 0
    for event in yaml.parse(source, _Loader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        aliases += isinstance(event, yaml.AliasEvent)
        line = offset + (event.start_mark.line if event.start_mark else 0) + 1
        if depth > limits.MAX_YAML_DEPTH:
            raise Unreadable(f"YAML nested past the limit of {limits.MAX_YAML_DEPTH} levels", line)
        if aliases > limits.MAX_YAML_ALIASES:
            raise Unreadable(f"YAML aliases past the limit of {limits.MAX_YAML_ALIASES}", line)


def _quote_prose(lines: list[str], offset: int) -> list[Flaw]:
    """Put quotes around titles and triggers that YAML would reject or cut short."""
    flaws = []
    margin = next((len(found[1]) for line in lines if (found := _KEY.match(line))), 0)
    key, number = "", 0
    while number < len(lines):
        line = lines[number]
        lead = None
        if line[margin : margin + 1].isalpha() and (lead := _KEY.match(line)):
            key = key_name(lead[2])
        elif key == "triggers":
            lead = _ITEM.match(line)
        if not lead or key not in _PROSE_KEYS or not line[lead.end() :].strip():
            number += 1
            continue
        end = _end_of_value(lines, number, len(lead[1]))
        value = "\n".join(lines[number:end])[lead.end() :]
        is_list = key == "triggers" and lead.re is _KEY and value.startswith("[")
        if value.startswith("#") and _OTHER_YAML.match(value):
            end = number + 1  # only a comment: the value is on the lines below
        elif not is_list and _is_loose_prose(value):
            quoted, unclear = _quoted(value, keep_unclear=key != "triggers")
            lines[number:end] = (line[: lead.end()] + quoted).split("\n")
            if unclear:
                problem = f"` # ` in {key} may be text or a comment; put the text in quotes"
                flaws.append(Flaw(offset + number + 1, problem))
        number = end
    return flaws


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
    """`#12` is text and `  # note` a comment. One space and `# ` could be either.

    That doubt is settled the harmless way: a title keeps the words, while a trigger drops them,
    since its shorter form matches under both readings.
    """
    comment = re.search(r"(?<! ) {2,}#(?: .*)?$", value)
    unclear = None if comment else re.search(r" # .*$", value)
    cut = comment or (None if keep_unclear else unclear)
    text = value[: cut.start() if cut else None].rstrip()
    return "'" + text.replace("'", "''") + "'" + value[len(text) :], bool(unclear)
