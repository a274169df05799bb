"""Shortens the tools' schemas, which an agent pays for in every request."""

from typing import Any


def shortened(schema: dict[str, Any]) -> dict[str, Any]:
    """Give each argument its types, and say no more: a refusal names whatever is lacking.

    Null goes unsaid, and is still taken. Other types stay, since some clients check a call against
    the schema; and each is spelt out, since some providers refuse a missing type or a list of them.
    """
    properties = {name: _types_of(each) for name, each in schema["properties"].items()}
    return {"type": "object", "properties": properties}


def _types_of(schema: dict[str, Any]) -> dict[str, Any]:
    if "anyOf" in schema:
        choices = [_types_of(each) for each in schema["anyOf"] if each["type"] != "null"]
        return {"anyOf": choices} if len(choices) > 1 else choices[0]
    items = {"items": _types_of(schema["items"])} if "items" in schema else {}
    return {"type": schema["type"], **items}
