"""Tells a secret from the other things that stand where one could: names, code and prose."""

from __future__ import annotations

import re
from itertools import pairwise

from legendary_engine.secrets.cues import QUALIFIERS, REDACTED, SHORTEST_PASSWORD, SHORTEST_TOKEN


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# What configuration, type annotations and error messages say of a password.
_STATES = _set(
    "none null nil true false yes off empty blank unset optional invalid incorrect wrong unknown "
    "error string str bytes text int bool boolean any object number unicode varchar value ask "
    "prompt stdin auto always never default inherit hidden mandatory todo tbd n/a xxx plain "
    "missing required expired redacted masked filtered undefined omitted removed denied failed "
    "enabled disabled changed rejected accepted provided not mismatch read write include"
)
_PROSE = _set(
    "a an the is are was be must should not no your you enter for of to and or in with too "
    "please invalid wrong required password secret token key"
)
_PLACEHOLDER_WORDS = _set("your placeholder here insert replace dummy fake redacted")
_PURPOSES = _set(
    "api access secret private signing encryption master auth license account client app admin "
    "bearer refresh session service subscription shared hmac jwt bot oauth deploy webhook"
)
_NOT_SECRET = _set("public pub publishable cache idempotency page next continuation sort primary")


def kind_of_name(name: str) -> str | None:
    """What a variable, field or flag of this name holds, if that may be a secret."""
    words = _words(name)
    if len(words) > 1 and words[-1] in QUALIFIERS:
        words.pop()
    if not words:
        return None
    last, before = words[-1], words[-2] if len(words) > 1 else ""
    if last.endswith(("password", "passwd", "passphrase", "passcode")):
        return "password"
    if last in ("pass", "pwd"):
        # Alone these are a test's result and the working directory.
        return "token" if not before and name != "Pwd" else "password"
    if last in ("dbpass", "sshpass", "pgpass", "storepass", "keypass", "requirepass"):
        return "password"
    if last.endswith("secret"):
        return "secret"
    for ending in ("token", "key"):
        if last.endswith(ending):
            purpose = last.removesuffix(ending) or before
            if purpose in _PURPOSES:
                return "API key" if ending == "key" else "access token"
            return None if purpose in _NOT_SECRET else ending
    return "token" if last in ("auth", "credential") else None


def is_secret(kind: str, name: str, value: str, *, literal: bool) -> bool:
    """Whether `value` is the secret itself. Unless it is `literal` it may be code or prose."""
    if len(value) < SHORTEST_PASSWORD or is_stand_in(value) or _is_location(value):
        return False
    words = _words(value)
    if value.lower().rstrip(".") in _STATES or (not literal and _is_code(value)):
        return False
    if " " in value:
        is_phrase = kind == "password" and _PROSE.isdisjoint(words) and value[-1] not in ".:?! "
        return is_phrase and value[0].isalnum() and "=" not in value
    if _is_identifier(value) and (_names_a_secret(value, name) or not literal):
        return False
    if kind in ("password", "secret") and literal and not value.isdigit():
        return (bool(words) and value.isascii()) or _has_digit(value)
    if kind == "password":
        return len(value) > SHORTEST_PASSWORD and (_has_digit(value) or _has_symbol(value))
    if kind == "key":
        # Most keys open a dictionary or a cache, and those are often hashes.
        is_variable = name.isupper() and "_" in name
        is_hex = not value.lower().strip("0123456789abcdef-")
        return len(value) >= 20 and is_random(value) and (is_variable or not is_hex)
    if kind == "token" and not name.isupper():
        return len(value) >= 12 and is_random(value)
    shortest = 6 if kind == "secret" else SHORTEST_TOKEN
    return len(value) >= shortest and (literal or _has_digit(value) or is_random(value))


def is_stand_in(value: str) -> bool:
    """Whether this refers to a value kept elsewhere, or marks the place where one goes."""
    return (
        REDACTED in value
        or value.startswith(("${", "$(", "{{", "#{", "%(", "%{", "<", "`", "\\$", "ENC["))
        or (value[:1] + value[-1:]) in ("{}", "[]", "()", "%%", "@@")
        or value.endswith(("...", "…"))
        or any(mark in value for mark in ("***", "${", "{{", "•••"))
        or not value.strip("xX*.-_#")
        or "xxxxxx" in value.lower()
        or bool(re.fullmatch(r"\$(?:\d|[A-Z_][A-Z0-9_]*|[a-z_][A-Za-z_]*|env:\w+)|%[sr]", value))
        or (_is_identifier(value) and not _PLACEHOLDER_WORDS.isdisjoint(_words(value)))
    )


def is_random(value: str) -> bool:
    """Whether this looks generated: it changes between cases and digits as words do not."""
    if not value.isascii() or any(mark in value for mark in " \\()[]{}<>,"):
        return False
    classes = [(c.isdigit(), c.isupper()) for c in value[:200] if c.isalnum()]
    # A capital followed by small letters is how words are written, so it is no change.
    changes = sum(
        a != b and (a, b) != ((False, True), (False, False)) for a, b in pairwise(classes)
    )
    return changes >= 3 and changes * 6 >= len(classes) and (_has_digit(value) or changes >= 6)


def _words(text: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", text[:200])]


def _has_digit(value: str) -> bool:
    return any(digit in value for digit in "0123456789")


def _has_symbol(value: str) -> bool:
    return any(symbol in value[1:-1] for symbol in "!@#$%^&*+")


def _is_identifier(value: str) -> bool:
    bare = value.replace("_", "").replace("-", "").replace(".", "")
    return bare.isalpha() and not is_random(value)


def _names_a_secret(value: str, name: str) -> bool:
    """As in `PASSWORD = "password"`, `password: DB_PASSWORD` or `secret: X-Hub-Secret`."""
    if set(_words(value)) <= set(_words(name)):
        return True
    if value.isupper() and "_" in value:
        return True
    return kind_of_name(value) is not None and (value[0].isupper() or "." in value or "_" in value)


def _is_location(value: str) -> bool:
    if "://" in value:
        return True
    return value.startswith(("/", "./", "../", "~/")) and not is_random(value)


def _is_code(value: str) -> bool:
    if value[0] in "([{*&!@$-+~\\|=:%" or "::" in value or "->" in value:
        return not is_random(value)
    head = value.partition("(")[0].partition("[")[0].partition("<")[0]
    parts = head.replace("?.", ".").rstrip("!?").split(".")
    if not all(part.isidentifier() for part in parts):
        return False
    if head != value:
        return True
    has_joints = len(parts) > 1 or ("_" in value and (value.islower() or value.isupper()))
    # `password2` and `sha256` are names, though `hunter2` is not.
    is_name = value.rstrip("0123456789") in ("pw", "pwd", "passwd", "arg", "p", "sha", "uint")
    return (has_joints or is_name) and not is_random(value)
