"""Reads a tool call as a model meant it, and says what to send instead of a faulty one."""

import json
from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from legendary_engine.service.arguments import match_names

_PURPOSES = {
    "title": "the point, in one line",
    "body": "the reason, or the fix and the dead ends",
    "query": "words, a symbol, a path or a pasted error",
    "memory_id": "an id that `recall` or a note gave",
    "reason": "why it no longer holds",
}
_TYPE_NAMES = {
    "string": "a string",
    "integer": "a whole number",
    "boolean": "true or false",
    "object": '{"file", "symbol"?, "lines"?}',
}
# `reanchor` takes a note and `deprecate` a reason, and a model that has used one tries it on both.
_OTHER_NAME = {"reanchor": ("reason", "note"), "deprecate": ("note", "reason")}


def understood(
    tool: str, given: Mapping[str, Any], schemas: Mapping[str, Any]
) -> tuple[dict[str, Any], list[str]]:
    """Give the arguments under their known names and as lists where due, and notes on others."""
    other, name = _OTHER_NAME.get(tool, ("", ""))
    is_renamed = other in given and name not in given
    if is_renamed:
        given = {name if key == other else key: value for key, value in given.items()}
    arguments, notes = match_names(given, schemas, moves=tool == "reanchor")
    for key, value in arguments.items():
        if schemas[key].get("type") == "array" and _is_one_item(value):
            arguments[key] = [value]
    return arguments, notes + [f"Took `{other}` as `{name}`."] * is_renamed


def _is_one_item(value: object) -> bool:
    """Some clients send a list or a null as JSON text, which the library reads."""
    if not isinstance(value, str):
        return isinstance(value, dict)
    try:
        return not isinstance(json.loads(value), list | None)
    except (ValueError, RecursionError):
        return bool(value)


def faults(error: ValidationError, schemas: Mapping[str, Any]) -> list[str]:
    """Say what each missing or mistyped argument should be, since the schemas are too short to."""
    found = {}
    for fault in error.errors():
        name = str(fault["loc"][0])
        if fault["type"] == "missing":
            found[name] = f"`{name}` is needed: {_PURPOSES[name]}."
        else:
            found[name] = f"`{name}` must be {_type_name(schemas[name])}."
    return list(found.values())


def _type_name(schema: Mapping[str, Any]) -> str:
    if "anyOf" in schema:
        return " or ".join(map(_type_name, schema["anyOf"]))
    if "items" in schema:
        return f"a list, each item {_type_name(schema['items'])}"
    return _TYPE_NAMES[schema["type"]]
