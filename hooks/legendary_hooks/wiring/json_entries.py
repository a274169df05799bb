"""Our hooks and our MCP server, as entries in a host's JSON settings."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from legendary_hooks.wiring import entries as wiring
from legendary_hooks.wiring import hook_lines
from legendary_hooks.wiring.entries import SERVER_NAME, EmptyContainers, UnsafeToEdit
from legendary_hooks.wiring.json_document import JsonDocument, JsonNode, JsonPath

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

    def handlers(self, text: str) -> list[tuple[str, Mapping[str, object]]]:
        hooks = self._open(text).find(("hooks",)) if text.strip() else None
        return hook_lines.our_handlers_in(hooks and hooks.value)

    def _add(self, document: JsonDocument, empties: EmptyContainers) -> None:
        while outdated := next(self._outdated(document), None):
            _remove_item(document, outdated, empties)
        for event, entry in self.entries.items():
            present = _container_at(document, ("hooks", event), list, empties)
            # It may be there already, run in the user's own way.
            if hook_lines.HOOK_PROGRAM not in document.source(present):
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
    reads_bare_list: bool = False
    """Whether the host also reads a file that lists its servers with no section around them."""

    def command(self, text: str) -> list[str]:
        document = self._open(text)
        present = document.find((*self._section_in(document), SERVER_NAME))
        return wiring.command_of(present and present.value)

    def _add(self, document: JsonDocument, empties: EmptyContainers) -> None:
        section = self._section_in(document)
        if not (section or self.reads_bare_list):
            raise UnsafeToEdit(f'its servers must first be moved under a key "{self.section}"')
        present = document.find((*section, SERVER_NAME))
        if present and not wiring.is_outdated_server(present.value):
            return
        self._remove(document, empties)
        document.append(_container_at(document, section, dict, empties), self.entry, SERVER_NAME)

    def _remove(self, document: JsonDocument, empties: EmptyContainers) -> None:
        address = (*self._section_in(document), SERVER_NAME)
        if (present := document.find(address)) and wiring.is_our_server(present.value):
            _remove_item(document, address, empties)

    def _section_in(self, document: JsonDocument) -> tuple[str, ...]:
        """Nothing for a bare list of servers, all of which a new section would hide."""
        values = [item.value for item in document.root.items if isinstance(item.value, dict)]
        has_servers = any({"command", "url"} & value.keys() for value in values)
        is_bare = has_servers and self.paths[0].endswith("mcp.json")
        return () if is_bare and not document.find((self.section,)) else (self.section,)


def _our_entries(document: JsonDocument) -> Iterator[tuple[JsonPath, JsonNode]]:
    """Find the items that are wholly ours, and our handlers in groups shared with others."""
    hooks = document.find(("hooks",))
    for event in hooks.items if hooks and isinstance(hooks.value, dict) else ():
        for position, entry in enumerate(event.items if isinstance(event.value, list) else ()):
            address = ("hooks", event.key, position)
            group = document.find((*address, "hooks"))
            handlers = group.items if group else [entry]
            ours = [at for at, handler in enumerate(handlers) if hook_lines.is_ours(handler.value)]
            if ours and len(ours) == len(handlers):
                yield address, entry
            else:
                yield from (((*address, "hooks", at), handlers[at]) for at in ours)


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
