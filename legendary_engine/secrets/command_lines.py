"""Finds passwords in a command's options, whether it is typed for a shell or quoted as a list."""

from __future__ import annotations

import re

from legendary_engine.secrets.named_values import stands_out, value_at
from legendary_engine.secrets.screening import PASSWORD_FLAGS
from legendary_engine.secrets.values import can_be_password, is_random

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from legendary_engine.secrets.screening import Span

# Between two words: a space, or what parts the items of a list in source, JSON or YAML.
_GAP = r"""(?:\\?["'])?(?:,\s{0,40}+|\r?\n[ ]{0,40}+-[ ]|[ ])"""
_QUOTE = r"""(?:\\?["'])?"""
_SAME_COMMAND = r"(?:[^\n|;&]|(?<=[\\,\[])\n|(?<=[\\,\[]\r)\n|\n(?=[ ]*+(?:- |args:))){0,400}?"
_SECRET_OPERANDS = (
    r"--from-literal[= ]\W?[\w.-]++="
    r"|gh secret set [^\n|;&]{1,200}? (?:--body[ =]|-b )"
    r"|htpasswd -[a-zA-Z]*?(?:bn|nb)\w* \S++ |htpasswd -\w*b\w* \S++ \S++ "
    r"|vault login (?![-\w]*=|-)|sonar\.login=|smbclient [^\n%]{0,200}%"
)


def secret_operands(text: str) -> Iterator[Span]:
    """Find the word that a program takes as a secret by its place, as in `vault login X`."""
    for match in re.finditer(_SECRET_OPERANDS, text):
        if value := value_at(text, match.end()):
            word = text[value[0] : value[1]]
            if stands_out("password", word, is_announced=False) and can_be_password(word):
                yield value[0], value[1], "secret"


def user_flags(text: str) -> Iterator[Span]:
    """Find the password in `curl -u name:password`, and the key in `curl -u key:`."""
    curl = option_values(text, "curl", "-[fiksvLS]{0,5}[uU]|--(?:proxy-)?user")
    for start, end in (*curl, *option_values(text, "http", "-a(?= )")):
        user, _, password = text[start:end].partition(":")
        if password and can_be_password(password):
            yield end - len(password), end, "password"
        elif not password and is_random(user):
            yield start, start + len(user), "API key"


def password_flags(text: str) -> Iterator[Span]:
    """Find the word after a short flag that means a password to that program, as in `mysql -pX`."""
    for program, flag in PASSWORD_FLAGS.items():
        # To MySQL's clients, the word after a lone -p is the database.
        joined = r"(?![\s,]|\\?[\"'][\s,\]])" if program in ("mysql", "mariadb") else ""
        for start, end in option_values(text, program, flag + joined):
            word = text[start:end]
            is_port = ":" in word and not word.strip("0123456789:.")
            is_other_flag = word in ("ort", "assword") or word.startswith(("no:", "-"))
            if not is_port and not is_other_flag and can_be_password(word):
                yield start, end, "password"


def option_values(text: str, program: str, flag: str) -> Iterator[tuple[int, int]]:
    """Give the start and end of each value of an option. `flag` is a pattern."""
    if not all(map(text.__contains__, program.split())):
        return
    name = (_GAP + _QUOTE).join(program.split())
    command = rf"(?<![\w=-]){name}[a-z]{{0,8}}(?:\.exe)?(?={_GAP}){_SAME_COMMAND}"
    option = rf"""(?<=[\s,\[])(?P<quote>\\?["'])?(?:{flag})(?P<gap>{_GAP}|=)?"""
    for match in re.finditer(command + option, text):
        start = match.end()
        is_in_item = match["quote"] and match["gap"] in (None, "=")  # whose quote ends the value
        end = text.find(match["quote"], start, start + 400) if is_in_item else -1
        if end >= start and "\n" not in text[start:end]:
            yield start, end
        elif value := value_at(text, start):
            yield value[:2]
