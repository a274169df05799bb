"""Makes and reads fingerprints: `fp2:`, a hash of tokens, perhaps `+context`, and perhaps `/hints`.

The hash says whether two pieces of code are the same, and the context whether they stand under the
same conditions. Hints only help to find the code again: which overload, which lines.
"""

from legendary_engine.base import standins

VERSION = "fp2:"
ENCLOSED_VERSION = "fp3:"
"""For a definition in a loop, call or other enclosure, which an `fp2` context leaves out."""
PLACED_VERSION = "fp4:"
"""For a definition with a placement, such as its number in an enum: `+context+placement`."""
FIRST_VERSION = "fp1:"
"""Release 1.0.0's. The hash is the same for code that parses cleanly, but there is no context."""


def encode(token: str) -> bytes:
    """Encodes a token, and ends it with a byte that UTF-8 never holds."""
    return token.encode("utf-8", "surrogatepass") + b"\xff"


def of_bytes(data: bytes) -> str:
    return VERSION + standins.digest(data)


def of_tokens(tokens: list[str]) -> str:
    # As `encode` would, but with no call for each token.
    return of_bytes(
        b"\xff".join([token.encode("utf-8", "surrogatepass") for token in (*tokens, "")])
    )


def short_hash(data: bytes) -> str:
    return standins.digest(data)[:8]


def is_readable(fingerprint: str | None) -> bool:
    """Whether there is a fingerprint, and in a form that this release knows."""
    return is_current(fingerprint) or is_first_version(fingerprint)


def is_current(fingerprint: str | None) -> bool:
    return (fingerprint or "").startswith((VERSION, ENCLOSED_VERSION, PLACED_VERSION))


def has_enclosures(fingerprint: str | None) -> bool:
    return fingerprint is not None and fingerprint.startswith((ENCLOSED_VERSION, PLACED_VERSION))


def is_first_version(fingerprint: str | None) -> bool:
    return fingerprint is not None and fingerprint.startswith(FIRST_VERSION)


def context_hash(context: list[str]) -> str:
    return standins.digest(b"".join(map(encode, context)))[:16] if context else ""


def with_context(fingerprint: str, context: list[str]) -> str:
    code, slash, hints = fingerprint.partition("/")
    return f"{code}+{context_hash(context)}{slash}{hints}" if context else fingerprint


def as_enclosed(fingerprint: str) -> str:
    return ENCLOSED_VERSION + fingerprint.removeprefix(VERSION)


def with_placement(fingerprint: str, placement: list[str]) -> str:
    """Adds a placement to a fingerprint that has no hints yet."""
    hashes = code_of(fingerprint), context_of(fingerprint), context_hash(placement)
    return PLACED_VERSION + "+".join(hashes)


def context_of(fingerprint: str | None) -> str:
    return without_hints(fingerprint or "").partition("+")[2].partition("+")[0]


def placement_of(fingerprint: str | None) -> str:
    return without_hints(fingerprint or "").partition("+")[2].partition("+")[2]


def fits_placement(fingerprint: str | None, placement: list[str] | None) -> bool:
    """Whether a fingerprint was made with this placement, as far as either can tell."""
    return placement is None or placement_of(fingerprint) in ("", context_hash(placement))


def with_hints(fingerprint: str, hints: list[str]) -> str:
    return "/".join([fingerprint, *hints])


def hints_of(fingerprint: str | None) -> list[str]:
    return fingerprint.split("/")[1:] if fingerprint and is_readable(fingerprint) else []


def without_hints(fingerprint: str) -> str:
    return fingerprint.partition("/")[0]


def code_of(fingerprint: str | None) -> str:
    """Returns the hash of the tokens alone."""
    return without_hints(fingerprint or "").partition("+")[0].partition(":")[2]


def same_code(one: str | None, other: str | None) -> bool:
    return is_readable(one) and is_readable(other) and code_of(one) == code_of(other)


def fits_context(fingerprint: str | None, context: list[str]) -> bool:
    """Whether a fingerprint was made in this context, as far as it can tell."""
    return is_first_version(fingerprint) or context_of(fingerprint) == context_hash(context)
