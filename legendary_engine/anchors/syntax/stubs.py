"""Proposes simpler headings with the same name, for a definition that the grammar cannot read."""

import re
from collections.abc import Iterator

_NAME = rb"[\w$\x80-\xff\x01]+"
_KEYWORD = re.compile(
    rb"""(?<![\w.:@])(?:
        func \s* \([^()]*\) \s* \w+ (?= \s* [(\[] )
      | impl \b [^{]*? (?= \s* (?: \bwhere\b | \{ | \Z ) )
      | (?: enum \s+ class | fun \s+ interface | class \s+ (?: func | var )
          | const \s+ (?: val | fn | enum ) | class | struct | enum | union | interface | trait
          | protocol | extension | object | actor | module | mod | namespace | def | fun | func
          | fn | function\*? | typealias | type | given | val | var | let | const )
        \s+ (?: <[^(]*?> \s* )? (?: %b (?: <[^()]*?> )? \?? (?: \. | :: ) )* %b [?!]?
      | (?: init | subscript | constructor ) (?= \?? \s* [(<] ) | companion \s+ object
    )"""
    % (_NAME, _NAME),
    re.VERBOSE,
)
_TYPE = re.compile(
    rb"\b(class|struct|union|enum(?: class)?|interface|record|namespace)\s+"
    rb"(?:[A-Z_][A-Z\d_]+(?:\s*\( *\))?\s+(?!final\b|extends\b|implements\b))*([\w:]*\w)"
    rb"(?=\s*(?:[:{(]|\Z|final\b|extends\b|implements\b|where\b|permits\b))"
)
_CALLED = re.compile(
    rb"(?<![\w@.])((?:\w+\s*::\s*)*(?:operator\b\s*(?:\(\)|[^(]+)|~?[A-Za-z_$#][\w$-]*+))\s*\("
)
_NOT_A_NAME = re.compile(
    rb"__\w+|decltype|noexcept|alignas|sizeof|explicit|requires|throw|return|new|void|int"
    rb"|if|for|foreach|while|switch|catch|using|lock|function|async|static_assert"
)
_MACRO = re.compile(rb"[A-Z_][A-Z\d_]+")
_POINTER = re.compile(rb"\([\w\s]*[*&^]\s*(\w+)\s*\)\s*[(\[]")
_LAST_NAME = re.compile(rb"[\w*&\]?]\s*[\s*&]([A-Za-z_]\w*)\s*(?:[A-Z_]{3,}\s*\( *\)\s*)?[=;{\[:]")
_INNERMOST = re.compile(rb"\([^()]*\)|<[^<>;{}]*>|\[[^][]*\]")
_TYPE_FIRST = ("c", "cpp", "java", "c_sharp")
_ENDINGS = (b"(){}", b"{}", b"=0", b"():0", b":0", b"();end", b";end", b"(){ :;}", b"=0;", b" T")


def stubs(language: str, heading: bytes, *, has_body: bool) -> Iterator[bytes]:
    """Yields headings to try, best first. With `has_body`, each opens a body that follows it."""
    heading = heading.strip()
    flat = _flattened(heading)
    if language in _TYPE_FIRST:
        yield from _type_first(heading, flat, has_body)
        return
    keyword = next((m for m in _KEYWORD.finditer(heading) if flat[m.start()] != ord(" ")), None)
    named = keyword or next(_functions(flat), None)
    if named is None or (not keyword and (b"{" not in flat or language in ("kotlin", "swift"))):
        return
    lead = keyword[0].replace(b"\x01", b"_") if keyword else named[1]
    parameters = _parameters(heading, flat, named.end() - (not keyword))
    if not has_body:
        yield from (lead + ending for ending in _ENDINGS)
        return
    opening = b"{" if flat.endswith(b"{") or b"{" in flat else flat[-1:] * (flat[-1:] in b":=")
    for middle in (parameters, b"()", b"", b"=", b"=()=>", b" struct"):
        yield lead + middle + opening


def _type_first(heading: bytes, flat: bytes, has_body: bool) -> Iterator[bytes]:
    if define := re.match(rb"#\s*define\s+\w+(\()?", heading):
        yield define[0] + (b")" if define[1] else b"")
    if heading.startswith(b"#"):
        return
    is_typedef = b"typedef " * bool(re.search(rb"\btypedef\b", flat))
    opening = b"{" if has_body else b";" if flat.endswith(b";") and b"{" not in flat else b"{}"
    functions = list(_functions(flat))
    function = next((f for f in functions if not _MACRO.fullmatch(f[1])), None)
    kind = _TYPE.search(flat)
    if kind and not (function and function.start() < kind.start(2)):
        yield b"%b%b %b%b" % (is_typedef, kind[1], kind[2], opening + b";" * (not has_body))
        yield b"%b %b()%b" % (kind[1], kind[2], opening)
    elif has_body and (nameless := re.search(rb"\b(?:struct|union|enum)\s*(?=[:{])", flat)):
        yield is_typedef + nameless[0] + opening
    elif alias := re.search(rb"\busing \w+\s*=", flat):
        yield alias[0] + b"T;"
    elif (pointer := _POINTER.search(heading)) and not function:
        yield b"%bT %b;" % (is_typedef, pointer[1])
    elif function := function or (functions[-1] if functions and b"{" in flat else None):
        written = _parameters(heading, flat, function.end() - 1)
        # A prototype finds its body by the number of its parameters.
        given = _flattened(written[1:-1]).split(b",") if written[1:-1].strip() else []
        plain = b"(%b)" % b",".join(b"T a=0" if b"=" in each else b"T a" for each in given)
        name = b" ".join(function[1].split())
        for parameters in (written, plain, b"()"):
            yield from (is_typedef + lead + name + parameters + opening for lead in (b"T ", b""))
    elif variable := _LAST_NAME.search(flat):
        yield b"%bT %b%b" % (is_typedef, variable[1], b"{" if has_body else b";")


def _functions(flat: bytes) -> Iterator[re.Match[bytes]]:
    """Yields each name before a parenthesis, up to the value or body."""
    value = re.search(rb"(?<![=!<>+*/|&^%-])(?<!operator)=|\{", flat)
    found = _CALLED.finditer(flat, 0, value.start() if value else len(flat))
    return (match for match in found if not _NOT_A_NAME.fullmatch(match[1]))


def _parameters(heading: bytes, flat: bytes, start: int) -> bytes:
    found = re.compile(rb"\s*(\( *\))").match(flat, start)
    return heading[slice(*found.span(1))].replace(b"\x01", b"0") if found else b"()"


def _flattened(heading: bytes) -> bytes:
    """Blanks all that is in brackets. Of the brackets, only the outermost parentheses stay."""

    def blank(group: re.Match[bytes]) -> bytes:
        is_operator = heading[: group.start()].rstrip(b" <").endswith(b"operator")
        if is_operator and not group[0].startswith(b"("):
            return group[0]
        inner = b" " * (len(group[0]) - 2)
        return b"\x02%b\x03" % inner if group[0].startswith(b"(") else b" %b " % inner

    for _ in range(8):
        heading = _INNERMOST.sub(blank, heading)
    return heading.replace(b"\x02", b"(").replace(b"\x03", b")")
