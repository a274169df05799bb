"""Shortens the tools' schemas, which an agent pays for in every request."""

from typing import Any


def shortened(schema: dict[str, Any]) -> dict[str, Any]:
    """Give each argument one plain type, and say no more: a refusal names whatever is lacking.

    The server still takes null, and an anchor as an object. No type may be left out or made a list,
    since some providers then refuse the whole conversation.
    """
    properties = {name: _plain(each) for name, each in schema["properties"].items()}
    return {"type": "object", "properties": properties}


def _plain(schema: dict[str, Any]) -> dict[str, Any]:
    first = schema.get("anyOf", [schema])[0]
    items = {"items": _plain(first["items"])} if "items" in first else {}
    return {"type": first["type"], **items}
