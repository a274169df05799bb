"""C#, blind to comments, regions and notes for the compiler's warnings."""

from __future__ import annotations

import re

from legendary_engine.anchors.syntax.dialects import (
    Dialect,
    Name,
    called,
    for_each,
    named_by,
    numbered,
    text_of,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tree_sitter import Node

_DIRECTIVE = re.compile(rb"(?m)^([ \t]*)#(?=el(?:se|if)|(?:end)?region|pragma warning).")


def _disguise(source: bytes) -> bytes:
    """As comments. The grammar would skip the code after `#else`, with all that it defines."""
    return _DIRECTIVE.sub(rb"\1//", source)


def _named_after(lead: str, field: str) -> Callable[[Node, str], list[Name]]:
    return lambda node, kind: [Name((lead + text_of(node.child_by_field_name(field)),), kind)]


C_SHARP = Dialect(
    disguise=_disguise,
    names={
        **for_each(
            "field_declaration event_field_declaration",
            named_by("variable_declaration", "variable_declarator", "identifier"),
        ),
        "operator_declaration": _named_after("operator", "operator"),
        "conversion_operator_declaration": _named_after("operator ", "type"),
        "destructor_declaration": _named_after("~", "name"),
        "indexer_declaration": called("this"),
        "enum_member_declaration": numbered,
    },
)
