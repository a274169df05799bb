"""A memory's `commands` and `avoid`: plain text with `<*>`, matched before a mistake is made."""

WILDCARD = "<*>"
