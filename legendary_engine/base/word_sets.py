"""Word lists written as running text, which the formatter would spread over a line each."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())
