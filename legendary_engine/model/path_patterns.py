"""Tells which files a folder or a glob covers."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence


def is_glob(file: str) -> bool:
    """Whether a path holds `*` or `?`. Brackets do not count: web frameworks name files so."""
    return "*" in file or "?" in file


def covers(anchor_file: str, path: str) -> bool:
    """Whether the anchor names this file, a folder above it, or a glob that matches it.

    `*` and `?` stay within one name, `**` spans folders, and a glob with a trailing slash matches
    folders. Globs start at the root of the repository.
    """
    base = anchor_file.rstrip("/")
    if base == "." or path == base or (base and path.startswith(base + "/")):
        return True
    if not is_glob(base):
        return False
    parts: list[str] = []
    for part in base.split("/"):
        parts += ["**", part[1:]] if part.startswith("**") and part != "**" else [part]
    if anchor_file.endswith("/"):
        parts.append("**")
    if parts[-1] == "**":
        parts.append("*")
    return _matches(parts, path.split("/"), "**", _name_matches)


def _name_matches(pattern: str, name: str) -> bool:
    if not is_glob(pattern):
        return pattern == name
    return _matches(pattern, name, "*", lambda wanted, found: wanted in ("?", found))


def _matches(
    pattern: Sequence[str], items: Sequence[str], star: str, same: Callable[[str, str], bool]
) -> bool:
    """Matches items against a pattern. Retries only the latest star, so is at worst quadratic."""
    wanted = found = 0
    retry: tuple[int, int] | None = None
    while found < len(items):
        if wanted < len(pattern) and pattern[wanted] == star:
            wanted += 1
            retry = wanted, found + 1
        elif wanted < len(pattern) and same(pattern[wanted], items[found]):
            wanted += 1
            found += 1
        elif retry:
            wanted, found = retry
            retry = wanted, found + 1
        else:
            return False
    return all(rest == star for rest in pattern[wanted:])
