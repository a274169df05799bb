"""Makes tokens of code that the grammar cannot read, ignoring only what surely has no effect."""

import re

from legendary_engine.anchors.syntax.languages import Language
from legendary_engine.anchors.syntax.lexicons import LEXICONS, mask

_RULE = "\0loose"
_TOKEN = re.compile(
    rb"(?P<line>[ \t]*\n\s*)|(?P<space>\s+)|\x01+|[\w$\x80-\xff]+|[-+*/%&|^<>=!?:.]+|."
)
_SPACES_MATTER = ("ruby", "swift", "bash")
_INDENTATION_MATTERS = ("python", "scala")


def loose_tokens(source: bytes, margin: int, language: Language) -> list[str] | None:
    """Splits source whose first line is indented by `margin`. None if a comment is in any doubt."""
    lexicon = LEXICONS.get(language.name)
    if lexicon is None:
        return None
    source = source if source.startswith(b"<?") else lexicon.prelude + source
    masked = mask(source, lexicon).rstrip()
    is_unbalanced = any(masked.count(a) != masked.count(b) for a, b in (b"{}", b"[]", b"()"))
    has_branches = language.has_preprocessor and b"#" in masked
    if re.search(lexicon.doubtful.encode(), masked) or (is_unbalanced and not has_branches):
        return None
    tokens = [_RULE]
    for match in _TOKEN.finditer(masked):
        if match["line"]:
            if language.name in _INDENTATION_MATTERS:
                tokens.append("\n" + match[0].rpartition(b"\n")[2][margin:].decode())
            elif has_branches or not lexicon.has_semicolons:
                tokens.append("\n")
        elif not match["space"]:
            tokens.append(source[match.start() : match.end()].decode(errors="replace"))
        elif language.name in _SPACES_MATTER:
            tokens.append(" ")
    openings = "|".join(map(re.escape, ["#!/", *language.directives]))
    return tokens + re.findall(f"(?:{openings}).*", source.decode(errors="replace"))
