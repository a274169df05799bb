"""Rules for C and C++. Macros defeat any grammar, so the tokens come from a lexer."""

import re

from tree_sitter import Node

from legendary_engine.anchors.syntax.dialect import END, Dialect, Name, Token
from legendary_engine.anchors.syntax.nodes import operands, text_of
from legendary_engine.anchors.syntax.rules import for_each, numbered

_TOKEN = re.compile(
    rb"""
      (?P<space> (?: [ \t\r\f\v] | \\\n )+ | //(?: [^\n\\] | \\. )* | /\*.*?(?: \*/ | \Z ) )
    | (?: u8 | [uUL] )? R"(?P<fence> [^\s()\\]{0,16} )\( .*? (?: \)(?P=fence)" | \Z )
    | (?P<string> (?: u8 | [uUL] )? "(?: [^"\\\n] | \\. )*" )
    | (?: u8 | [uUL] )? '(?: [^'\\\n] | \\. )*'
    | \.?\d (?: [eEpP][+-] | '\w | [\w.] )*
    | [\w$\x80-\xff]+
    | <=> | <<= | ->\*? | \.\.\. | \+\+ | -- | << | && | \|\| | :: | \#\# | [-+*/%&|^!=<>]=
    | "[^\n]* | .
    """,
    re.VERBOSE | re.DOTALL,
)
_OPEN_ESCAPE = re.compile(r"\\(?:x[0-9a-fA-F]*|[0-7]{1,2})$")
_MACROS = re.compile(
    rb"""
      \b (?: class | struct ) [ ]+ ( [A-Z][A-Z\d]*+_\w++ ) [ ]+
          (?! final\b ) [\w:]++ \s*+ (?: final\b | [{:] )
    | ^ [ \t]*+ ( Q_OBJECT | (?= [A-Z_]{0,40} (?: BEGIN_ | END_ | _BEGIN | _END ) ) [A-Z_]++ ) $
    | \b enum ( [ ]* : [\w :]+ ) \{
    | \} [ ]* ( [A-Z_][A-Z\d_]++ ) (?= [ ]+ \*? \w )
    | \( ( [A-Z_][A-Z\d_]++ ) (?= [ ]* \* [ ]* \w+ \) \s* \( )
    | (?<= \s ) ( (?: __THROW\w* | __wur | (?: __nonnull | __attr_\w+ | [A-Z_]{0,20}GUARDED_BY )
                      [ ]? \( (?: [^()\n] | \( [^()\n]*+ \) ){0,200}+ \) ) ) (?= \s*+ (?: ; | __ ) )
    """,
    re.VERBOSE | re.MULTILINE,
)
_AFTER_A_BRACE = re.compile(
    rb"(?:\s*+(?:[A-Z][A-Z\d_]++|__\w++)\b(?:\s*+\((?:[^()]|\([^()]*+\))*+\))?+)++"
)
_SPACE_AFTER_BACKSLASH = re.compile(rb"\\[ \t]++\n")
"""GCC and Clang join the lines all the same, so a `//` comment may swallow the next."""
_NAMES = ("identifier", "field_identifier", "type_identifier", "primitive_type")
_TEST_MACROS = ("TEST", "TYPED_TEST")
"""`TEST(Cart, Adds)` defines `Cart.Adds`."""
_SPECIAL_NAMES = ("destructor_name", "operator_name")


def _preprocess(source: bytes) -> bytes:
    """Blanks the usual macros that are no part of a statement, as in `class API_EXPORT Cart`."""
    shown = bytearray(source)
    for match in _MACROS.finditer(source):
        start, end = match.span(match.lastindex or 0)
        shown[start:end] = b" " * (end - start)
    return bytes(shown)


def _lex(source: bytes, start: int, end: int) -> list[Token]:
    tokens: list[Token] = []
    in_directive = after_string = False
    for match in _TOKEN.finditer(source, start):
        first, last = match.span()
        if first >= end and not in_directive:
            break
        if match["space"]:
            continue
        text = match[0].decode("utf-8", "replace")
        if text == "\n":
            if in_directive:
                tokens.append((END, -1, -1))
            after_string &= not in_directive
            in_directive = False
            continue
        if match["string"] and after_string and _can_join(tokens[-1][0], text):
            joined, first, _ = tokens.pop()
            text = joined[:-1] + text[1:]
        elif (
            text == "(" and len(tokens) > 2 and tokens[-2][0] == "define" and tokens[-1][2] < first
        ):
            tokens.append(("\0 ", -1, -1))  # `#define A (x)` takes no argument
        tokens.append((text, first, last))
        after_string = bool(match["string"])
        in_directive |= text == "#"
    return tokens


def _can_join(first: str, second: str) -> bool:
    runs_on = second[1] in "0123456789abcdefABCDEF" and _OPEN_ESCAPE.search(first[-12:-1])
    return second[0] == '"' and not runs_on and len(first) < 100_000


def _declarator(node: Node | None) -> tuple[tuple[str, ...], bool]:
    """Returns the path that a declarator names, and whether it declares a function."""
    path: list[str] = []
    is_function = False
    while node:
        if node.type in _NAMES:
            return (*path, text_of(node)), is_function
        if node.type in _SPECIAL_NAMES:
            return (*path, "".join(text_of(node).split())), is_function
        if node.type == "operator_cast":
            return (*path, f"operator {text_of(node.child_by_field_name('type'))}"), True
        if scope := node.child_by_field_name("scope"):
            path.append(text_of(scope.child_by_field_name("name") or scope))
        if node.type.endswith("declarator") and node.type != "parenthesized_declarator":
            is_function = node.type == "function_declarator"
        inner = node.child_by_field_name("declarator") or node.child_by_field_name("name")
        node = inner or next(iter(operands(node)), None)
    return (), False


def _declared(node: Node, kind: str) -> list[Name]:
    declared_type = node.child_by_field_name("type")
    # In `typedef struct a {...} b`, the struct is not a member of b.
    has_own_name = declared_type is not None and declared_type.child_by_field_name("name")
    scope = () if has_own_name and kind != "function" else None
    names = []
    for declarator in node.children_by_field_name("declarator"):
        path, is_function = _declarator(declarator)
        # A macro that is given a type, as in `API(void) f()`, reads like a declaration of it.
        if path and path != ("void",):
            given = _parameters(declarator) if is_function else []
            name = Name(path, kind, scope, arity=len(given))
            if is_function and kind == "variable":
                defaults = tuple(p for p in given if p.child_by_field_name("default_value"))
                name = name.replace(kind="prototype", extra=defaults)
            elif kind == "function" and not declared_type and path[0].startswith(_TEST_MACROS):
                words = tuple(map(text_of, given))
                name = name.replace(path=words) if words and "".join(words).isidentifier() else name
            names.append(name)
    return names


def _parameters(declarator: Node) -> list[Node]:
    while not (listed := declarator.child_by_field_name("parameters")):
        if not (inner := operands(declarator)):
            return []
        declarator = declarator.child_by_field_name("declarator") or inner[-1]
    return [parameter for parameter in operands(listed) if parameter.text != b"void"]


def _type_with_body(node: Node, kind: str) -> list[Name]:
    path, _ = _declarator(node.child_by_field_name("name"))
    return [Name(path, kind)] if path and node.child_by_field_name("body") else []


def _surroundings(node: Node, source: bytes) -> list[str]:
    """Finds a macro after a type's brace, as in `} PACKED;`, which reads like a variable."""
    found = ["\\ "] * len(_SPACE_AFTER_BACKSLASH.findall(source, *node.byte_range))
    is_type = node.type.endswith("_specifier")
    if is_type and (macros := _AFTER_A_BRACE.match(source, node.end_byte)):
        words = [token[0] for token in _lex(source, *macros.span())]
        is_typedef = node.parent and node.parent.type == "type_definition"
        ends_there = source[macros.end() : macros.end() + 80].lstrip().startswith((b";", b","))
        # In `typedef struct a {...} NAME;`, the last word is no macro.
        found += words[:-1] if is_typedef and ends_there else words
    return found


C = Dialect(
    preprocess=_preprocess,
    surroundings=_surroundings,
    lexer=_lex,
    names={
        **for_each("function_definition declaration field_declaration type_definition", _declared),
        **for_each("struct_specifier union_specifier class_specifier", _type_with_body),
        "enum_specifier": _type_with_body,
        "enumerator": numbered,
    },
)
