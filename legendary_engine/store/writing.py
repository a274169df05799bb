"""Turns a `Memory` into a file: a whole new one, or an old one with only some keys changed."""

from __future__ import annotations

from legendary_engine.base.errors import Refused
from legendary_engine.base.text import TextFile
from legendary_engine.model.memory import BrokenFile, Memory
from legendary_engine.store.keys import MEMORY_KEYS
from legendary_engine.store.reading import read_memory
from legendary_engine.store.yaml_editor import Changes, FrontMatterEditor, as_block, differences

_STORED = (*MEMORY_KEYS, "body")


def new_file(memory: Memory) -> bytes:
    values = {key: getattr(memory, key) for key in MEMORY_KEYS}
    text = f"---\n{as_block(values)}---\n{memory.body}".rstrip("\n") + "\n"
    data = TextFile(text).encode()
    _verify(_read_back(data, memory), memory)
    return data


def edited_file(data: bytes, old: Memory, new: Memory) -> bytes:
    """Applies a change to a file. Unknown keys, comments, order, encoding and line ends stay."""
    data = _edited(data, differences(old, new, _STORED))
    found = _read_back(data, new)
    # A title or a type that the file leaves out follows from the rest, and may have just changed.
    if implied := differences(found, new, ("title", "type")):
        data = _edited(data, implied)
        found = _read_back(data, new)
    _verify(found, new)
    return data


def _edited(data: bytes, changes: Changes) -> bytes:
    editor = FrontMatterEditor(TextFile.decode(data))
    body = changes.pop("body", None)
    editor.edit_mapping(editor.front.root, changes)
    if body:
        editor.replace_body(body[1])
    return editor.result().encode()


def _read_back(data: bytes, wanted: Memory) -> Memory:
    found = read_memory(wanted.path, data)
    if isinstance(found, BrokenFile):
        raise Refused(f"{wanted.id} would be unreadable if saved like this: {found.problem}")
    return found


def _verify(found: Memory, wanted: Memory) -> None:
    """Refuses a file that would not read back as intended."""
    if wrong := list(differences(found, wanted, _STORED)):
        raise Refused(f"cannot safely rewrite {wrong[0]} in {wanted.path}; edit the file by hand")
