"""Turns an error line into a trigger: drops its location and advice, and masks what will vary."""

import re

from legendary_engine.base.standins import digest
from legendary_engine.triggers.boilerplate import LOCATION, any_of
from legendary_engine.triggers.line_patterns import TYPE
from legendary_engine.triggers.line_tokens import is_absolute, tokenize
from legendary_engine.triggers.signatures import STOCK_WORDS, WILDCARD, signature

_LONGEST_TRIGGER = 200
_LONG_CHAIN = 110
_ID = re.compile(r"(?:0x)?(?=.*\d)[\da-f-]{7,}|\S*\d\d:\d\d:\d\d\S*|\d+\.\d+ ?[mµn]?s")

_CLAUSE = re.compile(r"(?<=\S): (?=\S)")
_QUOTED = re.compile(r"(?<!\w)['\"`‘]/?\w")
_PLAIN_CONTEXT = re.compile(r"^(?:(?!error|fatal|panic)[a-z ]+: ){2,}(?=(?:\S+ ){4,}\w+\.\w)")
"""Steps that led to a cause which names its own subject: `load: json: cannot fill ... Cart.id`."""
_IDENTIFYING = any_of(
    r"(?<!\w)['\"`‘](?![^\s'\"]*/)\w",  # a quoted name, other than a path
    rf"{TYPE}|\([A-Z]\w+\)|\b[A-Z]+\d{{3,}}",  # a type or a code
    r": (?:\w+ )?[^\s<]*[./]\S+: $",  # the file that the next clause is about
)
"""What tells failures apart, and so may not be cut off."""
_TEST_NAME = re.compile(
    r"(?:(?<= in )|(?<= by )|(?<= during ))(?:test_[a-z]\w*|Test[A-Z]\w*)(?![\w./(-])"
)


_TRIMMINGS = tuple(
    re.compile(pattern)
    for pattern in (
        r"^(?:[.EFSIRsx]*\.)(?=PHP |Fatal )|^[*•] +|^\+ (?=ERROR)|^\(eval\):(?:\d+: )?",
        r"^(?:FAILED|ERROR) \S+(?:::.*?|\.py) - ",
        r"^(?:Exception in thread \"[^\"]*\" |Caused by: |==\d+==|\d+:\d+ |\^[-^]* |- )",
        rf"^(?:[\w.]+: ?|(?i:\[error\]) )?{LOCATION}(?::in [`'][^']*')?(?::| -)? (?:\d{{3,}} )?",
        r"^(?:(?:Parse|Runtime) error near line \d+:|Error: (?:stepping|in prepare),|what\(\):) ",
        r"^(?:.* (?=FATAL: )|\[cause\]: |\S*python[\d.]*(?: -m \S+)?: |.*: (?=Assertion `))",
        r" \((?:@INC|from versions|you may|did you|perhaps)\b.*",
        r"(?<=[\w'\"`)])\. (?=[A-Z][a-z]+ ).*|[;,] did you mean .*|\.? +Stop\.$",
        r" (?:imported from \S+|\(from line \d+ of \S+\)|on address 0x.*|\[-W\S+\])$",
        r"(?<=['\"]) from ['\"](?:/|\w:\\)[^'\"]+\.\w+['\"]$",  # the importer
        r" \[recovered[^]]*\]$",
        r" (?:-> \[Help \d+\]|\[\S+proj\])$|, called in \S+ on line .*|; \S+ first defined here$",
        r" while parsing (?:near )?[\"'].*| \(error token is .*",
        r"(?<=[’'\"`]); (?:have|see|use|try) .*",
        r" at \S+ line \d+(?:, <\w+> line \d+)?\.$| in \S+(?: on line |:)\d+$",
    )
)


def message_of(line: str) -> str:
    """The line without what belongs to this occurrence or is advice, if enough is left."""
    for pattern in _TRIMMINGS:
        shorter = pattern.sub("", line, count=1).strip()
        if shorter != line and not signature(shorter).generic:
            line = shorter
    return shortened(_without_test_names(_innermost(line)))


def _innermost(line: str) -> str:
    """Keeps the last clauses of a long `doing this: doing that: cause` that can stand alone.

    Each layer that passes an error on adds what it was working on, which the next run changes.
    """
    cuts = [mark.end() for mark in _CLAUSE.finditer(line)]
    if len(line) < _LONG_CHAIN or len(cuts) < 3:
        return _PLAIN_CONTEXT.sub("", line)
    for cut in reversed(cuts[1:]):
        context, cause = line[:cut], shortened(line[cut:])
        if len(cause.split()) < 4 or not names_something(cause) or "{" in context + cause[0]:
            continue
        if _QUOTED.search(cause) or not _IDENTIFYING.search(context):
            return cause
    return line


def _without_test_names(line: str) -> str:
    general = _TEST_NAME.sub(WILDCARD, line)
    return general if general != line and names_something(general) else line


def shortened(line: str) -> str:
    if len(line) <= _LONGEST_TRIGGER:
        return line
    return line[:_LONGEST_TRIGGER].rpartition(" ")[0] or line


def names_something(text: str) -> bool:
    """Whether a text says more than "permission denied" or "TypeError" do."""
    phrases = signature(text).phrases
    found = (word for phrase in phrases for rule in phrase.rules for word in rule.words)
    return _QUOTED.search(text) is not None or not STOCK_WORDS.issuperset(found)


def with_wildcards(trigger: str) -> str:
    """Puts a wildcard for the folders of each absolute path, and for each hash, id or time.

    A part stays if masking it would change which failures the trigger stands for.
    """
    key = key_of(trigger)
    for token in tokenize(trigger):
        name = re.search(r".[/\\].*([/\\][^/\\]+)$", token.raw) if is_absolute(token.raw) else None
        masks = (
            [WILDCARD, WILDCARD + name[1]] if name else [WILDCARD] * bool(_ID.fullmatch(token.raw))
        )
        for mask in masks:
            if key_of(masked := trigger.replace(token.raw, mask, 1)) == key:
                trigger = masked
                break
    return trigger


def key_of(trigger: str) -> str:
    """A key that is equal wherever a failure recurs, whatever its paths, ports and positions."""
    phrases = signature(trigger).phrases
    by_numbers = all(phrase.only_numbers or phrase.generic for phrase in phrases)
    return digest(repr([each.text if by_numbers else sorted(each.keys) for each in phrases]))[:12]
