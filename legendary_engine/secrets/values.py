"""Tells a secret from the other things that stand where one could: names, code and prose."""

from __future__ import annotations

import re

from legendary_engine.base.word_sets import word_set
from legendary_engine.secrets.screening import (
    QUALIFIERS,
    REDACTED,
    SHORTEST_PASSWORD,
    SHORTEST_TOKEN,
    TRANSLATIONS,
)

_RUNS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")

# What configuration, type annotations and error messages say of a password.
_STATES = word_set(
    "none null nil true false yes off empty blank unset optional invalid incorrect wrong unknown "
    "error string str bytes text int bool boolean any object number unicode varchar value ask "
    "prompt stdin auto always never default inherit hidden mandatory todo tbd n/a xxx plain "
    "missing required expired redacted masked filtered undefined omitted removed denied failed "
    "enabled disabled changed rejected accepted provided not mismatch read write include"
)
_PROSE = word_set(
    "a an the is are was be must should not no your you enter for of to and or in with too "
    "please invalid wrong required password secret token key"
)
_PLACEHOLDER_WORDS = word_set("your placeholder here insert replace dummy fake redacted")
_PURPOSES = word_set(
    "api access secret private signing encryption master auth license account client app admin "
    "bearer refresh session service subscription shared hmac jwt bot oauth deploy webhook"
)
_ACCOUNTS = word_set("db database user admin root smtp mail ftp sql mysql redis proxy auth login")
_FORGES = word_set("github gh gitlab azure devops ado jira docker")
_NOT_SECRET = word_set(
    "public pub publishable cache idempotency page next continuation sort primary"
)
_WORDS_FOR_PASSWORD = word_set("password pass passwd pwd pw")
_NGINX_DIRECTIVES = word_set("fastcgi_pass uwsgi_pass scgi_pass grpc_pass memcached_pass")
# `existingSecret` and `imagePullSecret` say where a secret is kept.
_REFERRING = word_set("existing pull")
_KEPT_IN_SECRETS = word_set("credentials creds tls cert certs config")
_VERSION = r"[~^<>=v]{0,2}(?:\d{1,4}\.){2}(?:\d{1,4}|x)(?:[-+][\w.+-]+)?|(?:workspace|catalog):.*"


def kind_of_name(name: str) -> str | None:
    """Say what a variable, field or flag of this name holds, if that may be a secret."""
    words = _words(name)
    if len(words) > 1 and words[-1] in QUALIFIERS:
        words.pop()
    if is_translation(name):
        return "password"
    if not words or name in _NGINX_DIRECTIVES or not _REFERRING.isdisjoint(words[:-1]):
        return None
    last, before = words[-1], words[-2] if len(words) > 1 else ""
    if last.endswith(("password", "passwd", "passphrase", "passcode")):
        return "password"
    if last == "psk":
        return "password"
    if last == "pat":
        return "access token" if before in _FORGES else None
    if last in ("pass", "pwd", "pw"):
        # These are also a compiler's pass, a test's result and the working directory.
        is_password = name.isupper() or before in _ACCOUNTS if before else name == "Pwd"
        return "password" if is_password else "token"
    if last in ("dbpass", "sshpass", "pgpass", "storepass", "keypass", "requirepass"):
        return "password"
    if last.endswith("secret"):
        return "secret"
    for ending in ("token", "key"):
        if last.endswith(ending):
            purpose = last.removesuffix(ending) or before
            if purpose in _PURPOSES:
                return "API key" if ending == "key" else "access token"
            return None if purpose in _NOT_SECRET else ending
    return "token" if last in ("auth", "credential", "credentials") else None


def is_translation(name: str) -> bool:
    """Tell whether a name ends in another language's word for a password."""
    word, _, last = (lower := name.lower().rstrip("_0123456789")).rpartition("_")
    return (word if last in QUALIFIERS else lower).endswith(TRANSLATIONS)


def can_be_password(value: str) -> bool:
    """Judge a value in a place where only a password, or a word for one, can stand."""
    return not is_stand_in(value) and value.lower() not in _WORDS_FOR_PASSWORD


def is_secret(kind: str, name: str, value: str, *, literal: bool) -> bool:
    """Tell whether a value is the secret itself. Unless `literal`, it may be code or prose."""
    if not value or is_stand_in(value) or _is_location(value) or value.lower() in _STATES:
        return False
    if not _STATES.isdisjoint(value.split("|")):  # a rule of validation: `required|min:8`
        return False
    if value.startswith(").") and "(" in value:  # the code after a string that ends in `password=`
        return False
    if re.fullmatch(_VERSION, value):  # of a package whose name ends in `auth` or `password`
        return False
    if _names_a_secret(value, name, literal) or (not literal and is_code(value)):
        return False
    if " " in value:
        is_phrase = kind == "password" and _PROSE.isdisjoint(_words(value)) and "=" not in value
        return is_phrase and value[0].isalpha() and value[-1].isalnum() and value.count(" ") > 1
    if kind == "password":
        return _is_password(name, value, literal)
    if kind in ("key", "token") and not name.isupper() and _is_made_of_words(value):
        return False
    if kind == "key":
        # Most keys open a dictionary or a cache, and those are often hashes.
        is_variable = name.isupper() and "_" in name
        is_hex = not value.lower().strip("0123456789abcdef-")
        return len(value) >= 20 and is_random(value) and (is_variable or not is_hex)
    if kind == "token":
        # Most tokens belong to a parser.
        if name.isupper() and "TOKEN" in name and not _is_identifier(value):
            return len(value) >= SHORTEST_TOKEN and bool(_words(value))
        return len(value) >= 12 and is_random(value)
    shortest = 6 if kind == "secret" else SHORTEST_TOKEN
    if len(value) < shortest or value.isdigit():
        return False
    if kind == "secret" and _names_an_object(name, value):
        return False
    return literal or not _is_identifier(value)


def _names_an_object(name: str, value: str) -> bool:
    """Tell whether this is the name of a secret, as Kubernetes and Compose refer to one."""
    if name == "secret" and _is_identifier(value):
        return True
    if not _is_made_of_words(value) or "-" not in value or name.isupper():
        return False
    is_reference = name.endswith("Secret") and _PURPOSES.isdisjoint(_words(name)[:-1])
    return is_reference or _words(value)[-1] in _KEPT_IN_SECRETS


def _is_made_of_words(value: str) -> bool:
    """Tell a name such as `k8s-resources-pod.json`: short parts in lower case, mostly words."""
    parts = re.split(r"[-_./:]", value)
    letters = sum(len(part) for part in parts if part.isalpha() and part.strip("abcdef"))
    return value.islower() and 2 * letters > len(value) and max(map(len, parts)) < 16


def _is_password(name: str, value: str, literal: bool) -> bool:
    if not literal:
        return len(value) > SHORTEST_PASSWORD and (_has_digit(value) or _has_symbol(value))
    shortest = 1 if name.startswith("-") else SHORTEST_PASSWORD + value.isdigit()
    # A word in another script is more likely the label of a form's field.
    is_label = value.isalpha() and not value.isascii() and not value.islower()
    return len(value) >= shortest and any(map(str.isalnum, value)) and not is_label


def is_stand_in(value: str) -> bool:
    """Tell whether this refers to a value kept elsewhere, or marks the place where one goes."""
    return (
        REDACTED in value
        or value.startswith(("${", "$(", "{{", "#{", "%(", "%{", "<", "`", "\\$", "ENC["))
        or (value[:1] + value[-1:]) in ("{}", "[]", "()", "%%", "@@")
        or value.endswith(("...", "…"))
        or any(mark in value for mark in ("***", "${", "{{", "•••"))
        or (value.lower() != "x" and not value.strip("xX*.-_#"))
        or "xxxxxx" in value.lower()
        or bool(
            re.fullmatch(r"\$(?:\d|[A-Z_][A-Z0-9_]*|[a-z_][A-Za-z_]*|env:\w+)|(?:%[sr]\W?)+", value)
        )
        or (_is_identifier(value) and not _PLACEHOLDER_WORDS.isdisjoint(_words(value)))
    )


def is_random(value: str) -> bool:
    """Tell whether this looks generated, and not made of words."""
    value = value[:200]
    if not value.isascii() or any(mark in value for mark in " \\()[]{}<>,;"):
        return False
    runs = _RUNS.findall(value)
    numbers = sum(map(str.isdigit, runs))
    if numbers == len(runs):
        return False
    if len(runs) >= (4 if numbers else 8) and sum(map(len, runs)) < len(runs) * 3.3:
        return True
    # Hexadecimal and base 32 stay in one case, so their runs are longer.
    is_one_case = value.islower() or value.isupper()
    return len(value) >= 16 and value.isalnum() and is_one_case and sum(map(str.isdigit, value)) > 2


def _words(text: str) -> list[str]:
    return [run.lower() for run in _RUNS.findall(text[:200]) if not run.isdigit()]


def _has_digit(value: str) -> bool:
    return any(digit in value for digit in "0123456789")


def _has_symbol(value: str) -> bool:
    return any(symbol in value[1:-1] for symbol in "!@#$%^&*+")


def _is_identifier(value: str) -> bool:
    bare = value.replace("_", "").replace("-", "").replace(".", "")
    return bare.isalpha() and not is_random(value)


def _names_a_secret(value: str, name: str, literal: bool) -> bool:
    """Tell a value that only names a secret: `PASSWORD = "password"`, `key: Ed25519PrivateKey`."""
    words = _words(value)
    if value.lower() in TRANSLATIONS:  # a form's label
        return True
    if not words or is_random(value):
        return False
    if not literal and value.replace(".", "").isidentifier():
        return words[-1] in ("password", "passwd", "pwd", "pw", "secret", "token", "key", "types")
    if not _is_identifier(value):
        return False
    if set(words) <= set(_words(name)) and words[-1] == _words(name)[-1]:
        return True
    is_header = value.istitle() and "-" in value
    return is_header or (value.isupper() and "_" in value)


def _is_location(value: str) -> bool:
    if "://" in value or value.startswith(("./", "../", "~/", "unix:", "arn:aws", "vault:secret/")):
        return True
    if value.startswith("projects/") and "/secrets/" in value:
        return True
    # Base 64 can begin with a slash too.
    top = value[1:].partition("/")[0]
    return value.startswith("/") and ((top.isalpha() and top.islower()) or not is_random(value))


def is_code(value: str) -> bool:
    """Tell an expression: a call, a subscript, an attribute or a long name."""
    if value[0] in "([{*&!@$-+~\\|=:%" or "::" in value or "->" in value:
        return not is_random(value)
    head = value.partition("(")[0].partition("[")[0].partition("<")[0]
    parts = head.replace("?.", ".").rstrip("!?").split(".")
    if not all(part.isidentifier() for part in parts):
        return False
    has_joints = len(parts) > 1 or ("_" in value and (value.islower() or value.isupper()))
    return head != value or (has_joints and (len(value) < 20 or not is_random(value)))
