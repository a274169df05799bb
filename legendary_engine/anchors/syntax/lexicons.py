"""Tells comments and strings from code without a grammar, for source that the grammar misreads."""

import re

from legendary_engine.base.standins import Record

STRING = b"\x01"
"""Stands for each byte of a string in masked source."""


class Lexicon(Record):
    """What must be known of a language to cut it into statements. Patterns are regexes."""

    comments: str
    strings: str
    doubtful: str = '"'
    """Matches masked source that may hide a string or comment of a kind not listed here."""
    heredoc: str = ""
    """Matches the opening of a heredoc, with its closing word in the group `word`."""
    has_semicolons: bool = False
    """Whether a statement goes on past the end of a line."""
    continuations: str = "else|catch|finally"
    """The words that continue the statement above, though they are not indented."""
    opens_block: str = ""
    """Matches the end of a line beneath which indented lines are a body."""
    filler: bytes = b""
    """A statement that does nothing, where a body may not be empty."""
    prelude: bytes = b""
    """What a piece of a file needs before it to be read as code."""


def _string(quote: str, hole: str = "", *, lines: bool = False, escapes: bool = True) -> str:
    """Makes the pattern of a string. One that may span lines and is never closed takes the rest."""
    pieces = [r"[\w ]+", hole, r"\\." * escapes, f"(?!{quote})" + ("." if lines else r"[^\n]")]
    end = rf"(?:{quote}|\Z)" if lines else quote
    return f"{quote}(?:{'|'.join(filter(None, pieces))})*+{end}"


def _hole(opening: str, brackets: str = "{}", quote: str = '"') -> str:
    """Makes the pattern of code within a string, which may hold strings with holes in turn.

    Once begun it always matches, closed or not: backtracking at three levels would take minutes.
    """
    left, right = map(re.escape, brackets)
    other = f"[^{left}{right}]" if quote == "`" else rf"[^{left}{right}\n]"
    pattern = ""
    for _ in range(3):
        inner = f"{_string(quote, pattern)}?|{_string(chr(39))}|{other}|{_nested(brackets, other)}"
        pattern = f"{opening}{left}(?:{inner})*+{right}?"
    return pattern


def _nested(brackets: str, other: str) -> str:
    left, right = map(re.escape, brackets)
    return f"{left}(?:{other}|{left}{other}*+{right})*+{right}"


_SINGLE, _DOUBLE = _string("'"), _string('"')
_CHARACTER = r"'(?:[^'\\\n]|[\x80-\xff]+|\\.[\w{}]*)'"
_SLASHES = r"//[^\n]*|/\*.*?(?:\*/|\Z)"
_NESTING = r"//[^\n]*|/\*(?:/\*(?:/\*.*?\*/|(?!\*/).)*+\*/|(?!\*/).)*+(?:\*/|\Z)"
_HASH = r"#[^\n]*"
_REGEX = (
    r"(?:(?<=[(,=:\[!&|?{;~])|(?<=[(,=:!&|?{;~] )|(?<=return )|(?<=when )|(?<==> ))"
    r"/(?![/* ])(?:\\.|\[(?:\\.|[^\]\n])*+\]|[^/\n])++/"
)
_DOLLAR, _RUBY, _SWIFT = _hole(r"\$"), _hole("#"), _hole(r"\\", "()")
_SHELL = _hole(r"\$", "()") + "|" + _DOLLAR
_TRIPLE = _string('"""', _DOLLAR, lines=True, escapes=False) + '"*'
_QUOTED_NAME = r"`[^`\n]+`"

_C = Lexicon(
    r"//(?:[^\n\\]|\\.)*|/\*.*?(?:\*/|\Z)",
    rf"""R"(?P<fence>[^\s()\\]{{0,16}})\(.*?(?:\)(?P=fence)"|\Z)|{_DOUBLE}|{_CHARACTER}""",
    has_semicolons=True,
)
_JAVASCRIPT = Lexicon(
    _SLASHES,
    "|".join([_DOUBLE, _SINGLE, _string("`", _hole(r"\$", quote="`"), lines=True), _REGEX]),
    doubtful=r"""["'`]|</|/[^\s=]""",
)
LEXICONS = {
    "c": _C,
    "cpp": _C,
    **dict.fromkeys(("javascript", "typescript", "tsx"), _JAVASCRIPT),
    "python": Lexicon(
        _HASH,
        "|".join(
            [
                *(_string(quote, lines=True) for quote in ('"""', "'''")),
                *("(?<=[fFtT])" + _string(q, r"\{\{|" + _hole("", quote=q)) for q in "\"'"),
                *(_DOUBLE, _SINGLE),
            ]
        ),
        doubtful="[\"']",
        continuations="else|elif|except|finally",
        opens_block=":",
        filler=b"0",
    ),
    "go": Lexicon(_SLASHES, rf"{_DOUBLE}|{_CHARACTER}|`[^`]*`?"),
    "rust": Lexicon(
        _NESTING,
        r'r(?P<fence>#*)".*?(?:"(?P=fence)|\Z)|' + _string('"', lines=True) + f"|{_CHARACTER}",
        has_semicolons=True,
    ),
    "java": Lexicon(
        _SLASHES,
        "|".join([_string('"""', lines=True), _DOUBLE, _CHARACTER]),
        has_semicolons=True,
    ),
    "c_sharp": Lexicon(
        _SLASHES,
        "|".join(
            [
                r'(?P<fence>"{3,}+).*?(?:(?P=fence)|\Z)',
                r'(?:\$@|@\$)"(?:""|\{\{|' + _hole("") + r'|[^"])*+"?|@"(?:""|[^"])*+"?',
                *(r"\$" + _string('"', r"\{\{|" + _hole("")), _DOUBLE, _CHARACTER),
            ]
        ),
        has_semicolons=True,
    ),
    "kotlin": Lexicon(
        _NESTING, "|".join([_TRIPLE, _string('"', _DOLLAR), _CHARACTER, _QUOTED_NAME])
    ),
    "scala": Lexicon(
        _NESTING,
        "|".join([_TRIPLE, _string('"', _DOLLAR), _CHARACTER, _QUOTED_NAME]),
        doubtful='"|</',
        continuations="else|catch|finally|end|then|do|yield|extends|with",
        opens_block=r"[:=>)]|\b(?:with|match|then|else|do|try|catch|finally|yield)",
        filler=b"0",
    ),
    "swift": Lexicon(
        _NESTING,
        "|".join(
            [
                r'(?P<fence>#+)(?P<quote>"""|"|/).*?(?:(?P=quote)(?P=fence)|\Z)',
                *(_string('"""', _SWIFT, lines=True), _string('"', _SWIFT), _REGEX),
            ]
        ),
        doubtful=r'"|/[^\s=]',
        continuations="else|catch|where",
    ),
    "php": Lexicon(
        r"(?://|#(?!\[))(?:(?!\?>)[^\n])*|/\*.*?(?:\*/|\Z)",
        "|".join(
            [
                r"(?:\A|\?>).*?(?:<\?(?:php|=)|\Z)",
                *(_string('"', _hole(r"(?=\{\$)"), lines=True), _string("'", lines=True)),
            ]
        ),
        doubtful="`",
        heredoc=r"""<<< ?["']?(?P<word>\w+)["']?""",
        has_semicolons=True,
        continuations="else|elseif|catch|finally",
        prelude=b"<?php\n",
    ),
    "ruby": Lexicon(
        rf"{_HASH}|^=begin\b.*?(?:^=end|\Z)",
        "|".join(
            [
                r"""[$]["'`]|(?<![\w)])\?[#"'](?!\w)|^__END__$.*""",
                *(_string('"', _RUBY, lines=True), _string("'", lines=True), _string("`"), _REGEX),
                *(
                    "%[qQwWiIrx]?" + _nested(pair, rf"(?:\\.|[^{re.escape(pair)}])")
                    for pair in ("()", "[]", "{}")
                ),
            ]
        ),
        doubtful=r"%[a-zA-Z]?[^\w\s=]|/[^\s=]|<<[^\s=]",
        heredoc=r"""<<(?:[~-]|(?=["'A-Z]))["'`]?(?P<word>\w+)["'`]?""",
        continuations="else|elsif|when|in|rescue|ensure|end",
        opens_block=r"[^,\\]",
    ),
    "bash": Lexicon(
        rf"(?<![^\s;]){_HASH}",
        "|".join(
            [
                *(r"\\.", _DOLLAR, r"\$" + _string("'", lines=True), r"'[^']*'?", _string("`")),
                _string('"', _SHELL, lines=True),
            ]
        ),
        doubtful="`",
        heredoc=r"""(?<!<)<<-? ?["'\\]?(?P<word>[A-Za-z_]\w*)["']?""",
        continuations="then|else|elif|fi|do|done|esac",
        opens_block=r"\b(?:then|else|do)",
        filler=b":",
    ),
}


def mask(source: bytes, lexicon: Lexicon) -> bytes:
    """Replaces each byte of a comment by a space, and each byte of a string by `STRING`.

    Line breaks inside either are replaced too, so that each line of the result begins in code.
    """
    pattern = f"(?P<comment>{lexicon.comments})|{lexicon.strings}"
    pattern = f"{lexicon.heredoc}|{pattern}" if lexicon.heredoc else pattern
    search = re.compile(pattern.encode(), re.DOTALL | re.MULTILINE).search
    masked = bytearray(source)
    position, heredoc = 0, None
    while (match := search(source, position)) or heredoc:
        if heredoc and (match is None or match.start() >= heredoc[0]):
            (start, end), heredoc, byte = heredoc, None, STRING
        elif match:
            start, end = match.span()
            is_unclosed = match[0].startswith(b"/*") and not match[0].endswith(b"*/")
            byte = b" " if match["comment"] and not is_unclosed else STRING
            if lexicon.heredoc and match["word"]:
                body = source.find(b"\n", heredoc[1] if heredoc else end) % (len(source) + 1)
                closing = re.compile(rb"\n[ \t]*%b\b|\Z" % match["word"]).search(source, body)
                heredoc = heredoc[0] if heredoc else body, closing.end() if closing else body
        masked[start:end] = byte * (end - start)
        position = max(end, position + 1)
        if position >= len(source):
            break
    return bytes(masked)


def closer_of(masked: bytes, span: tuple[int, int]) -> tuple[int, int] | None:
    """Finds the bracket that closes the last of those that a span leaves open."""
    depth = 0
    for bracket in re.compile(rb"[][(){}]").finditer(masked, span[0]):
        if bracket.start() >= span[1] and depth <= 0:
            return None
        depth += 1 if bracket[0] in b"([{" else -1
        if bracket.start() >= span[1] and not depth:
            return bracket.span()
    return None
