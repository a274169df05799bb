"""Makes and reads fingerprints: `fp1:`, a hash of tokens, and perhaps `/hints`.

The hash alone says whether two pieces of code are the same. Hints help to find the code again
(which overload, which lines) and depend on its surroundings, so compare with `same_code`.
"""

from legendary_engine.base import standins

VERSION = "fp1:"


def encode(token: str) -> bytes:
    """Encodes a token, and ends it with a byte that UTF-8 never holds."""
    return token.encode("utf-8", "surrogatepass") + b"\xff"


def of_bytes(data: bytes) -> str:
    return VERSION + standins.digest(data)


def of_tokens(tokens: list[str]) -> str:
    return of_bytes(b"".join(map(encode, tokens)))


def short_hash(data: bytes) -> str:
    return standins.digest(data)[:8]


def is_readable(fingerprint: str | None) -> bool:
    """Whether there is a fingerprint, and in a form that this release knows."""
    return fingerprint is not None and fingerprint.startswith(VERSION)


def with_hints(fingerprint: str, hints: list[str]) -> str:
    return "/".join([fingerprint, *hints])


def hints_of(fingerprint: str | None) -> list[str]:
    return fingerprint.split("/")[1:] if fingerprint and is_readable(fingerprint) else []


def without_hints(fingerprint: str) -> str:
    return fingerprint.partition("/")[0]


def same_code(one: str | None, other: str | None) -> bool:
    return one is not None and other is not None and without_hints(one) == without_hints(other)
