"""The words by which the hook's prefilter knows that a trigger cannot match."""

from legendary_engine.triggers.signatures import signature


def key_words(trigger: str) -> tuple[bytes, ...]:
    """Up to three words, rarest first, that are all in `words(output)` if the trigger matches."""
    return signature(trigger).keys[:3]
