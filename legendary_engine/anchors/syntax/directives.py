"""Finds comments that a tool may act on, so that a change to one is a change to the code.

They are known by their shape, not only by name: prose has a space after its comment mark.
"""

import re

from legendary_engine.anchors.syntax.languages import Language

_HASH_COMMENTS = ("python", "ruby", "bash", "yaml", "toml")
_OF_A_FILE = r"""
    ^MARK (?:
        [ ]///[ ][\w-]+ (?: \nMARK.* )*? \nMARK[ ]///$                    # inline script metadata
      | \W* (?: BEGIN[ ]INIT[ ]INFO | ==UserScript== | ```cargo ) (?: \nMARK.* )+
      | (?! TODO | FIXME | NOTE | XXX | HACK | WARNING ) [A-Z]{2,}[A-Z_]* [ \t]+ [^=\s].*
      | (?! (?: no)?lint | noqa | type | pylint | pragma | fmt | todo | vim ) [a-z]+ : [a-z].*
      | (?: (?<=\#)[!|@] | [$][ ]?- | (?<=/)[=\#][ ]?\w | /usr/bin/ | compdef | autoload ) .*
      | [ ]? (?: MAGIC\b | COMMAND[ ]- | DBTITLE | Databricks[ ]notebook | %[%a-z] | ![a-z] ) .*
      | [ ]? (?: cython | distutils | typed | shareable_constant_value | syntax | conda ) [:=] .*
      | [ ]? (?: @package | @raycast\.\w+ | chkconfig: | PROVIDE: | REQUIRE: | \[MISE\] ) .*
      | .*? coding[:=][ ]*+ (?! (?i: utf-?8 ) ) [-\w]+ (?= [ ]-\*- | $ ) .*
      | [ ]?-\*- .* frozen_string_literal: .*
    )
  | @(?: jest-environment | vitest-environment | jsx\w* | flow ) \b [^\n*]*
"""
_PURE = r"/\*\s*[#@]__[A-Z_]+__\s*\*/|@ngInject"
_OF_A_DEFINITION = {
    **dict.fromkeys(("javascript", "typescript", "tsx"), _PURE),
    "go": r"^[ \t]*// ?(?:\+\w+[:=].*|\+optional|(?:Unordered o|O)utput:.*(?:\n[ \t]*//.*)*)",
    "php": r"(?<=\* )@(?:[A-Z]\w*(?:\\\w+)*(?:\((?:[^()]|\([^()]*\))*\)|(?=\s*(?:$|\*/)))"
    r"|(?:dataProvider|depends|test|before|after|runInSeparateProcess)\b[^\n*]*)",
}
ANNOTATED = _OF_A_DEFINITION.keys()
_BUILD_CONSTRAINTS = {"go": r"^//(?:go:build| \+build) .*", "rust": r"^#!\[cfg\([^]]*\]"}


def directives_in(text: str, language: Language) -> list[str]:
    """Lists the directives in a whole file or in a range, other than those that are tokens."""
    if language.name in ("markdown", "json"):
        return []
    mark = r"\#" if language.name in _HASH_COMMENTS else "//"
    found = re.finditer(_OF_A_FILE.replace("MARK", mark), text, re.VERBOSE | re.MULTILINE)
    return [
        *(
            match[0].rstrip()
            for match in found
            if not match[0].startswith(language.directives + ("#!",) * (match.start() == 0))
        ),
        *annotations_in(text, language),
    ]


def annotations_in(text: str, language: Language) -> list[str]:
    """Lists the directives that apply to the definition that they stand in or above."""
    return _find(_OF_A_DEFINITION.get(language.name), text)


def build_constraints(source: bytes, language: Language) -> list[str]:
    """Lists the conditions under which a whole file is built."""
    pattern = _BUILD_CONSTRAINTS.get(language.name)
    return _find(pattern, source[:20_000].decode(errors="replace"))[:1] if pattern else []


def _find(pattern: str | None, text: str) -> list[str]:
    found = re.findall(pattern, text, re.MULTILINE) if pattern else []
    return [" ".join(re.sub(r"\n\s*\*", " ", each).split()) for each in found]
