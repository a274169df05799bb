"""Our hooks and our MCP server, as entries in a host's JSON settings."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from legendary_hooks.wiring import entries as wiring
from legendary_hooks.wiring.entries import HOOK_PROGRAM, SERVER_NAME, EmptyContainers, UnsafeToEdit
from legendary_hooks.wiring.json_document import JsonDocument, JsonNode, JsonPath

# A line that also runs something else is the user's: taking it out would lose their command.
_OUR_HOOK = re.compile(rf"{HOOK_PROGRAM} [^;&|\n]*(\|\| true)?")
_LEGENDARY_MCP_HOOK = re.compile(r"[^;&|\n]*\blegendary (surface|guard)( --repo[ =][^;&|\n]*)?")
_EMPTY = re.compile(r"\{\s*\}|\[\s*\]")


@dataclass(frozen=True, kw_only=True)
class _JsonEntry(ABC):
    paths: tuple[str, ...]
    comments: bool = False
    """Whether the host reads a file that has them."""
    preamble: Mapping[str, object] = field(default_factory=dict)
    """What the host wants in a new file."""

    @property
    def snippet(self) -> str:
        return self.add(None, {})

    def add(self, text: str | None, empties: EmptyContainers) -> str:
        if text is not None and self._holds_nothing(text):
            empties[""] = text
        if not (text and text.strip()):
            text = json.dumps(self.preamble, indent=2) + "\n"
        document = self._open(text)
        if document.is_empty(document.root) and not self._holds_nothing(text):
            empties[_pointer(())] = document.source(document.root)  # between comments
        self._add(document, empties)
        return document.text

    def remove(self, text: str, empties: EmptyContainers) -> str | None:
        if "legendary" not in text:
            return text
        document = self._open(text)
        self._remove(document, empties)
        if document.text == text or not self._holds_nothing(document.text):
            return document.text
        return empties[""] if "" in empties and self._holds_nothing(empties[""]) else None

    @abstractmethod
    def _add(self, document: JsonDocument, empties: EmptyContainers) -> None: ...

    @abstractmethod
    def _remove(self, document: JsonDocument, empties: EmptyContainers) -> None: ...

    def _open(self, text: str) -> JsonDocument:
        document = JsonDocument(text, comments=self.comments)
        if not isinstance(document.root.value, dict):
            raise UnsafeToEdit("it should hold an object, as in {...}")
        return document

    def _holds_nothing(self, text: str) -> bool:
        try:
            return not text.strip() or json.loads(text) in ({}, self.preamble)
        except (ValueError, RecursionError):
            return False


@dataclass(frozen=True, kw_only=True)
class JsonHooks(_JsonEntry):
    entries: Mapping[str, Mapping[str, object]]
    """For each event, our item in its list: a handler, or a group with a list of `hooks`."""

    def _add(self, document: JsonDocument, empties: EmptyContainers) -> None:
        while outdated := next(self._outdated(document), None):
            _remove_item(document, outdated, empties)
        for event, entry in self.entries.items():
            present = _container_at(document, ("hooks", event), list, empties)
            if HOOK_PROGRAM not in document.source(present):  # perhaps run in the user's own way
                document.append(present, entry)

    def _remove(self, document: JsonDocument, empties: EmptyContainers) -> None:
        while ours := next(_our_entries(document), None):
            _remove_item(document, ours[0], empties)

    def _outdated(self, document: JsonDocument) -> Iterator[JsonPath]:
        for address, node in _our_entries(document):
            if len(address) > 3 or node.value != self.entries.get(str(address[1])):
                yield address


@dataclass(frozen=True, kw_only=True)
class JsonServer(_JsonEntry):
    section: str = "mcpServers"
    entry: Mapping[str, object] = field(default_factory=wiring.STDIO_SERVER.copy)

    def _add(self, document: JsonDocument, empties: EmptyContainers) -> None:
        present = document.find((self.section, SERVER_NAME))
        if present and not wiring.is_outdated_server(present.value):
            return
        self._remove(document, empties)
        servers = _container_at(document, (self.section,), dict, empties)
        document.append(servers, self.entry, SERVER_NAME)

    def _remove(self, document: JsonDocument, empties: EmptyContainers) -> None:
        present = document.find((self.section, SERVER_NAME))
        if present and wiring.is_our_server(present.value):
            _remove_item(document, (self.section, SERVER_NAME), empties)


def _our_entries(document: JsonDocument) -> Iterator[tuple[JsonPath, JsonNode]]:
    """Find the items that are wholly ours, and our handlers in groups shared with others."""
    hooks = document.find(("hooks",))
    for event in hooks.items if hooks and isinstance(hooks.value, dict) else ():
        for position, entry in enumerate(event.items if isinstance(event.value, list) else ()):
            address = ("hooks", event.key, position)
            group = document.find((*address, "hooks"))
            handlers = group.items if group else [entry]
            ours = [at for at, handler in enumerate(handlers) if _is_our_handler(handler.value)]
            if ours and len(ours) == len(handlers):
                yield address, entry
            else:
                yield from (((*address, "hooks", at), handlers[at]) for at in ours)


def _is_our_handler(handler: object) -> bool:
    command = handler.get("command", handler.get("bash")) if isinstance(handler, dict) else None
    return isinstance(command, str) and bool(
        _OUR_HOOK.fullmatch(command) or _LEGENDARY_MCP_HOOK.fullmatch(command)
    )


def _container_at(
    document: JsonDocument, keys: tuple[str, ...], kind: type, empties: EmptyContainers
) -> JsonNode:
    """Find or create the list or object at `keys`, for the caller to add to."""
    node, made = document.root, False
    for depth, key in enumerate(keys, 1):
        expected = kind if depth == len(keys) else dict
        if not document.find(keys[:depth]):
            document.append(node, expected(), key)
            made = True
        found = document.find(keys[:depth])
        if not found or not isinstance(found.value, expected):
            raise UnsafeToEdit(f'"{key}" should be {"a list" if expected is list else "an object"}')
        node = found
        if not made and document.is_empty(node):
            empties[_pointer(keys[:depth])] = document.source(node)
    return node


def _remove_item(document: JsonDocument, address: JsonPath, empties: EmptyContainers) -> None:
    """Removes an item, and with it each container that was only there to hold it."""
    document.remove(address)
    parent = document.find(address := address[:-1])
    if not (parent and document.is_empty(parent)):
        return
    original = empties.get(_pointer(address), "")
    if _EMPTY.fullmatch(original):
        document.replace(parent, original)
    elif address:
        _remove_item(document, address, empties)


def _pointer(address: JsonPath) -> str:
    return "/" + "/".join(map(str, address))
