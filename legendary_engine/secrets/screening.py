"""Picks the rules that could match a text, with string methods alone. Light.

Importing `re` costs about as much as starting Python, and each pattern costs more to compile.
Screening may err in one direction only: whatever a rule would find, it must let through.
"""

from __future__ import annotations

from legendary_engine.base.standins import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

REDACTED = "[redacted]"
Span = tuple[int, int, str]
"""A secret's start, end and kind."""

# A secret's name ends in one of these words, then perhaps a qualifier: DB_PASSWORD_PROD.
NAME_ENDINGS = (
    "pass", "pwd", "_pw", "psk", "secret", "token", "_pat", "key", "auth", "credentials",
    "credential",
)  # fmt: skip
TRANSLATIONS = (
    "passwort", "kennwort", "wachtwoord", "mot de passe", "mot_de_passe", "motdepasse",
    "contraseña", "contrasena", "senha", "hasło", "haslo", "heslo", "lösenord", "losenord",
    "passord", "adgangskode", "salasana", "jelszó", "parola", "şifre", "sifre", "kata sandi",
    "mật khẩu", "пароль", "парола", "κωδικός", "סיסמה", "كلمة المرور", "كلمة السر", "رمز عبور",
    "पासवर्ड", "รหัสผ่าน", "密码", "密碼", "口令", "密钥", "パスワード", "비밀번호",
)  # fmt: skip
"""The word "password" in other languages."""
WORD_TAILS = ("word", "wd", "phrase", "code")
QUALIFIERS = ("base", "value", "data", "production", "prod", "staging", "dev", "live", "old", "new")
LINKING_WORDS = ("is", "was", "to")
SHORTEST_PASSWORD = 3
SHORTEST_TOKEN = 8
SHORTEST_ODD_WORD = 7
RECORD_REACH = 400
"""How far apart a record's name and value may stand."""
LOGIN_CALLS = ("auth", "login", "credential", "credentials", "getconnection")

_SHORTEST_VENDOR_TOKEN = 20
_LOOKAHEAD = 160
_YAML_BLOCKS = tuple(f": {style}{end}\n" for style in "|>" for end in ("", "-", "+"))
_ASCII_TRANSLATIONS = tuple(filter(str.isascii, TRANSLATIONS))
_WITHOUT_LIST_MARKS = str.maketrans("\"',[\\", "     ")
_JOINED_QUALIFIERS = tuple(joint + word for joint in "_-" for word in QUALIFIERS)


class Vendor(Record):
    """A token format that identifies itself: one of `prefixes`, then the pattern `rest`."""

    kind: str
    prefixes: str
    rest: str


VENDORS = (
    Vendor("AWS access key", "AKIA ASIA ABIA ACCA", r"[A-Z0-9]{16}\b"),
    Vendor("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", r"\w{20,}"),
    Vendor("GitLab token", "glpat- glrt- gldt- glptt- glcbt-", r"[\w-]{20,}(?:\.\w\w\.\w{9})?"),
    Vendor("Slack token", "xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xapp-", r"\d[\w-]{14,}"),
    Vendor("Anthropic API key", "sk-ant-", r"[\w-]{20,}"),
    Vendor("OpenAI API key", "sk-", r"(?:(?:proj|svcacct|admin|or)-[\w-]{20,}|[^\W_]{20,})"),
    Vendor("Stripe key", "sk_live_ sk_test_ rk_live_ rk_test_ whsec_", r"[^\W_]{16,}"),
    Vendor("Google API key", "AIza", r"[\w-]{30,}"),
    Vendor("Google OAuth secret", "ya29. GOCSPX-", r"[\w-]{20,}(?:\.[\w-]+)*+"),
    Vendor("npm token", "npm_", r"[^\W_]{36,}"),
    Vendor("PyPI token", "pypi-Ag", r"[\w-]{30,}"),
    Vendor("RubyGems key", "rubygems_", r"[0-9a-f]{48}\b"),
    Vendor("Docker token", "dckr_pat_", r"[\w-]{20,}"),
    Vendor("Hugging Face token", "hf_", r"[^\W_]{30,}"),
    Vendor("Groq API key", "gsk_", r"[^\W_]{40,}"),
    Vendor("xAI API key", "xai-", r"[^\W_]{40,}"),
    Vendor("SendGrid key", "SG.", r"[\w-]{20,24}\.[\w-]{30,}"),
    Vendor("Shopify token", "shpat_ shpss_ shpca_ shppa_", r"[0-9a-fA-F]{32}\b"),
    Vendor("DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", r"[0-9a-f]{64}\b"),
    Vendor("Databricks token", "dapi", r"[0-9a-f]{32}(?:-\d)?\b"),
    Vendor("Vault token", "hvs. hvb.", r"[\w-]{24,}"),
    Vendor("Grafana token", "glsa_ glc_", r"[\w+/]{32,}=*"),
    Vendor("Sentry token", "sntrys_ sntryu_", r"[\w+/=]{40,}"),
    Vendor("Linear API key", "lin_api_", r"[^\W_]{40,}"),
    Vendor("Atlassian token", "ATATT3", r"[\w=-]{40,}"),
    Vendor("Supabase key", "sbp_ sb_secret_", r"[\w-]{30,}"),
    Vendor("age private key", "AGE-SECRET-KEY-1", r"[A-Z0-9]{58}\b"),
    Vendor("JSON web token", "eyJ", r"[\w-]{8,}+\.[\w-]{3,}+(?:\.[\w-]*+){1,3}(?<!\.)"),
)
_PREFIXES = [(prefix, vendor) for vendor in VENDORS for prefix in vendor.prefixes.split()]

# Programs that take a password after a flag which means something else to other programs.
PASSWORD_FLAGS = {
    "mysql": "-p",
    "mariadb": "-p",
    "mongo": "-p",
    "sshpass": "-p",
    "docker login": "-p",
    "podman login": "-p",
    "registry login": "-p",
    "az login": "-p",
    "redis-cli": "-a",
    "sqlcmd": "-P",
    "ldap": "-w",
    "mosquitto_pub": "-P",
    "mosquitto_sub": "-P",
    "zip": "-P",
    "unzip": "-P",
}
_PHRASES = {
    "private key": ("private key-----", "private key block-----"),
    "header": ("authorization", "bearer "),
    "cookie": ("cookie: ", 'cookie":', "cookie':", "--cookie"),
    "dsn": ("@tcp(", "@unix("),
    "webhook": (
        "hooks.slack.com/", "/services/t", "/workflows/t", "/triggers/t", "/webhook", "/hook/",
    ),
    "operand": (
        "from-literal", "gh secret set", "htpasswd -", "vault login", "sonar.login", "smbclient",
    ),
    "pgpass": (":5432:", ":*:"),
    "kubernetes": ("kind: secret",),
    "signed url": ("sig=", "signature="),
    "login": tuple(f"{call}{sign}(" for call in LOGIN_CALLS for sign in ("", "=", " = ")),
    "piped": ("--password-stdin", "--with-token", "| sudo -s"),
    "oracle": ("jdbc:oracle:", "sqlplus "),
    "secure string": ("convertto-securestring ",),
    "bot": ("telegram.org",),
    "sql": ("identified by", "identified with", "password '"),
}  # fmt: skip


def likely_vendors(text: str) -> list[Vendor]:
    """Pick the formats whose prefix begins a word that is long enough to be a token."""
    words = " ".join([word for word in text.split() if len(word) >= _SHORTEST_VENDOR_TOKEN])
    likely = [vendor for prefix, vendor in _PREFIXES if prefix in words and _begins(prefix, words)]
    return list(dict.fromkeys(likely))


def likely_rules(text: str) -> list[str]:
    """Name the rules, other than vendors' formats, that are worth running."""
    lower = _lowered(text)
    likely = [rule for rule, phrases in _PHRASES.items() for phrase in phrases if phrase in lower]
    if "@" in text and any(map(_holds_login, _after("://", lower))):
        likely.append("url")
    if any(_is_long_word(path) for path in _after("/hooks/", lower)):
        likely.append("webhook")
    likely += _rules_for_commands(text)
    is_nearby = False
    for start, end in name_endings(lower):
        is_token = lower.startswith(("token", "_pat", "key", "auth", "credential"), start)
        likely += _rules_for_name(
            lower, start, end, SHORTEST_TOKEN if is_token else SHORTEST_PASSWORD
        )
        is_nearby = is_nearby or _has_odd_word_near(lower, end)
    return list(dict.fromkeys(likely + ["nearby"] * is_nearby))


def name_endings(text: str) -> list[tuple[int, int]]:
    """Give the start and end of each word that may end a secret's name, in order."""
    lower = _lowered(text)
    words = NAME_ENDINGS + (_ASCII_TRANSLATIONS if text.isascii() else TRANSLATIONS)
    return sorted((at, at + len(word)) for word in words for at in _indexes(word, lower))


def may_reach_far(text: str) -> bool:
    """Tell whether the text has a mark that makes secrets of lines far away from it."""
    return any(map(text.__contains__, ("PRIVATE KEY", "kind: Secret", *_YAML_BLOCKS)))


def _lowered(text: str) -> str:
    return text.replace("İ", "i").lower()  # the one letter that would grow, and shift positions


def _rules_for_commands(text: str) -> list[str]:
    programs = [name for name in PASSWORD_FLAGS if all(map(text.__contains__, name.split()))]
    rules = ["user flag"] * ("http -a " in text or "https -a " in text)
    if not programs and "curl" not in text:
        return rules
    flags = {word for word in text.translate(_WITHOUT_LIST_MARKS).split() if word[0] == "-"}
    rules += ["short flag" for name in programs if PASSWORD_FLAGS[name] in {f[:2] for f in flags}]
    for flag in (flag.lstrip("-fiksvLS") for flag in flags if "curl" in text):
        rules += ["user flag"] * flag.startswith(("u", "U", "proxy-user"))
        rules += ["cookie"] * flag.startswith("b")
    return rules


def _rules_for_name(text: str, start: int, end: int, shortest: int) -> list[str]:
    rest = text[end : end + _LOOKAHEAD]
    for tail in WORD_TAILS:
        rest = rest.removeprefix(tail)
    if rest.startswith(QUALIFIERS) or rest.startswith(_JOINED_QUALIFIERS):
        rest = rest[1:].lstrip("abcdefghijklmnopqrstuvwxyz")
    rest = rest.lstrip("_0123456789")
    if rest[:1].isalpha():  # only the start of a word, as in each "PASSED" of a test run
        return []
    rule = _rule_for_sign(rest, _is_flag(text, start, end), shortest)
    return ([rule] if rule else []) + ["record"] * _may_be_in_record(text, end, rest)


def _may_be_in_record(text: str, end: int, rest: str) -> bool:
    if not rest.startswith((*"\"'\\<:],\r\n", " =", " #", "  #")):
        return not rest and "value" in text[-RECORD_REACH:]
    around = text[max(end - RECORD_REACH, 0) : end + RECORD_REACH]
    fields = ("value", "default", "<string>")
    return any(map(around.__contains__, fields)) or (rest[0] in "\"'" and "</" in rest)


def _rule_for_sign(rest: str, is_flag: bool, shortest: int) -> str | None:
    following = rest.lstrip("\\\"'`*] \t\xa0")
    if rest.startswith(('",', "',")) or (is_flag and following.startswith(("\r", "\n", ","))):
        return "assignment"
    if following.startswith(("=", ":", "：", "＝", "?=", ">")):
        value, _, below = following.lstrip("=:：＝?>* \t").partition("\n")
        if not value.strip(" \r(\\|>+-"):
            is_block = following.startswith(">") or value.startswith("|") or ">" in following[:4]
            return "assignment" if is_block or below.lstrip().startswith(("'", '"')) else None
        quoted = "'" in value or '"' in value or "`" in value
        is_long = len(value.partition(" ")[0]) >= shortest or value.startswith(("&", "!!"))
        return "assignment" if quoted or is_long or is_flag else None
    if not rest.startswith((" ", "\t")):
        return None
    if is_flag:
        return "argument"
    word = next((word for word in rest.split(None, 2) if word not in LINKING_WORDS), "")
    is_mixed = word.strip("0123456789.,") and any(digit in word for digit in "0123456789")
    return "argument" if is_mixed and len(word) >= shortest else None


def _has_odd_word_near(text: str, end: int) -> bool:
    """Look for a long word with a digit after a name: on its line, or a next one that it opens."""
    line, _, below = text[end : end + _LOOKAHEAD].partition("\n")
    for tail in WORD_TAILS:
        line = line.removeprefix(tail)
    if line[:1].isalpha():
        return False
    if line.rstrip().endswith(tuple(":|>-(\\=?,")):
        line += below.partition("\n")[0]
    return any(
        len(word) >= SHORTEST_ODD_WORD and any(map(word.__contains__, "0123456789"))
        for word in line.split()
    )


def _is_flag(text: str, start: int, end: int) -> bool:
    return text[max(0, start - _LOOKAHEAD) : end].split()[-1].lstrip("\"'`([").startswith("-")


def _is_long_word(text: str) -> bool:
    word = text[:24].replace("-", "").replace("_", "")
    return len(word) > 16 and word.isalnum() and not word.isalpha()


def _holds_login(address: str) -> bool:
    authority = address.partition(" ")[0].partition("\n")[0]
    return "@" in authority or len(authority) == _LOOKAHEAD


def _begins(prefix: str, text: str) -> bool:
    # A letter before the prefix may end an escape: \n in JSON, or a colour code.
    letters = (text[index - 1 : index] for index in _indexes(prefix, text))
    return any(not (c.isascii() and c.isalpha()) or c in "nrtmD" for c in letters)


def _after(part: str, text: str) -> Iterator[str]:
    for index in _indexes(part, text):
        yield text[index + len(part) : index + len(part) + _LOOKAHEAD]


def _indexes(part: str, text: str) -> Iterator[int]:
    index = text.find(part)
    while index >= 0:
        yield index
        index = text.find(part, index + len(part))
