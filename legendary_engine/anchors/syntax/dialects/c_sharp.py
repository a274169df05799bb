"""Rules for C#, which ignore comments, regions and `#pragma warning`."""

import re
from collections.abc import Callable

from tree_sitter import Node

from legendary_engine.anchors.syntax.dialect import Dialect, Name
from legendary_engine.anchors.syntax.nodes import text_of
from legendary_engine.anchors.syntax.rules import called, for_each, named_by, numbered

_DIRECTIVE = re.compile(rb"(?m)^([ \t]*)#(?=el(?:se|if)|(?:end)?region|pragma warning).")


def _preprocess(source: bytes) -> bytes:
    """Turns directives into comments, or the grammar would skip all that `#else` defines."""
    return _DIRECTIVE.sub(rb"\1//", source)


def _named_after(lead: str, field: str) -> Callable[[Node, str], list[Name]]:
    return lambda node, kind: [Name((lead + text_of(node.child_by_field_name(field)),), kind)]


C_SHARP = Dialect(
    preprocess=_preprocess,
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
