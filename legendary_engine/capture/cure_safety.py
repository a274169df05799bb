"""Decides whether a cure may be given to agents with nobody having read it.

It goes by a command's words, and errs towards the inbox: a cure that waits there costs a key press.
"""

from __future__ import annotations

import re

from legendary_engine.commands.calls import Call
from legendary_engine.secrets import REDACTED

_DISCARDS, _RAISES = "it deletes or discards something", "it raises privileges"
_LEADING_WORDS = 4
_RISKS = {
    _DISCARDS: r"""
        \b(?:(?<!--)rm|rmdir|rmi|del|rd|unlink|shred|rimraf|truncate|dd|mkfs|mv|\w*kill\w*|delete|drop\w*
        |prune|purge|destroy|reset\w*|\w*clean\w*|clear|remove|uninstall|flush\w*|wipe|nuke|erase|down
        |overwrite|recreate|fresh|rollback|revert|(?<!dotnet\s)(?<!nuget\s)(?<!no-)restore|stash|read-tree|checkout|abort|amend)\b
        |\s(?-i:-D)\s|--hard\b|\bbranch\s+-d\b|\b(?:cp|copy|copy-item)\s(?!-n)
    """,
    "it forces, or publishes": r"""
        \bforce|(?<!--)\b(?:push|deploy|publish|release|merge)\b|\b(?:git|cp|ln)\b.*\s-[a-z]*f\b
        |\s-f(?:\s+-|\s*$|\s+&&)|auto-?approve|\b(?:terraform|tofu|pulumi|kubectl|helm)\b
        |\b(?:gh|glab)\s+(?!api\b)[\w-]+\s+(?:comment|note|create|edit|update|close|reopen|review
        |approve|ready|lock|transfer|fork|rename|archive|set|add|run|rerun|retry|cancel)\b
        |\b(?:gh|glab)\s+api\s(?!.*(?:-X|--method)[\s=]*GET\b)
        (?:.*\s)?(?:-[Xf]|--(?:method|field|raw-field|input)\b)
        |(?<![\w/.-])(?:upload|send-email|sendmail)(?![\w/.-])
    """,
    _RAISES: r"""
        \b(?:sudo|su|doas|pkexec|runas|chmod|chown|setfacl|setenforce|privileged|admin|root|trust\w*
        |cap-add|unsafe\w*|break-system-packages|dangerous\w*|yolo|sandbox)\b|\s(?:-u|--user)[ =]0\b
        |executionpolicy|safe\.directory|\b(?:usermod|setcap|icacls|xattr)\b
    """,
    "it switches a check off": r"""
        skip|ignore|disable|insecure|bypass|exclude|deselect|suppress|legacy|lenient|\ballow|unchecked
        |--no-(?!pager|colou?r|cache|interact|edit|progress|daemon|tty|input|watch)|\bNO_?(?!COLOR)[A-Z]+=
        |=[\"']?(?:0|false|off|no|none|never)\b|\b(?:false|off)\b|hookspath|--warn|-W(?:no|\s)|\|\|
        |\bcurl\b.*\s-[a-z]*k|\bcommit\b.*\s-[a-z]*n|\bmake\b.*\s-[ik]\b|\bgradlew?\b.*\s-x\s|exit-(?:code|zero)
        |update-?snapshots?|snapshot-update|\b(?:jest|vitest|test)\b.*\s-u\b|no.?(?:check|verify)|pass-?with
        |\bno:|--no(?:conf|deps|gpg)|--without|xfail|continue-on|keep-going|fail-never|\s-A\s?warnings
        |[\"'=]-(?-i:[Aw])\b|cap-lints|nowarn|--(?:accept|bless)\b|golden|\w\supdate=|\bupdate\s\w+=
        |\bunset\b|\benv\s+-[ui]|\w=(?:\"\"|'')?(?:\s|$)
    """,
    "it runs code that cannot be judged": r"""
        \b(?:curl|wget|iwr|eval|nc|ssh|scp)\b|\w+://|\$\((?!pwd\))|`
        |\b(?:python[\d.]*|node|ruby|perl|php|bash|sh|zsh|bun|deno|pwsh|powershell)\s+-[ce]\b
    """,
}
_PATTERNS = {reason: re.compile(risk, re.I | re.X) for reason, risk in _RISKS.items()}


def risk_of(command: str) -> str:
    """Say why a cure must wait for a person. Empty if it need not."""
    if REDACTED in command:
        return "it needs a secret"
    words = command.replace("_", " ")  # so that DROP_DB is two words
    found = (why for why, risk in _PATTERNS.items() if risk.search(command) or risk.search(words))
    return next(found, "")


def risk_among(cure: list[Call], others: list[Call]) -> str:
    """Judge a cure's calls in full, and others that were run with it by their leading words.

    A harmless step proves nothing if a deletion beside it may have done the work.
    """
    starts = (" ".join(w for w in call.words[:_LEADING_WORDS] if " " not in w) for call in others)
    beside = (risk for risk in map(risk_of, starts) if risk in (_DISCARDS, _RAISES))
    own = (risk_of(" ".join(call.typed)) for call in cure)
    return next(filter(None, own), "") or next(beside, "")
