"""Classifies a token as a path, code or type, and masks its parts that change between runs."""

from legendary_engine.base.word_sets import word_set
from legendary_engine.triggers.common_words import CALENDAR, DATA_SUFFIXES, SOURCE_SUFFIXES, UNITS
from legendary_engine.triggers.line_tokens import WILD, is_absolute

VARIES = "0n0"
"""Stands in a shape for a number, hash, id or random name, or several in a row."""

_DIGITS = "0123456789"
_HEX = _DIGITS + "abcdef"
_NO_DIGITS = str.maketrans(_DIGITS, " " * 10)
_NUMBER_LETTERS = UNITS | word_set("t z x st nd rd th e")
_NUMBERED_NAMES = word_set("utf ucs latin iso sha aes x86 cp windows http tls ipv")
_DOMAINS = word_set("com org net io dev app local internal svc test invalid example cloud co")
_TEMPORARY = ("/tmp/", "/temp/", "/t/")
_TYPE_ENDINGS = ("Error", "Exception", "Warning", "Fault", "Failure", "Violation")


def shape(raw: str) -> str:
    """Masks a token's numbers and ids, as in `worker-12.log`. A code such as `E0432` is kept."""
    text = raw.casefold()
    if raw.isalpha() and raw[1:].islower() and len(raw) < 9:
        return VARIES if text in CALENDAR and raw.istitle() else text
    if is_code(raw):
        return text
    if "@" in text[1:] and text.rpartition(".")[2] in _DOMAINS and ":" not in text:
        return VARIES  # an e-mail address
    kept: list[str] = []
    previous = ""
    for joiner, atom in _atoms(raw):
        if previous in _NUMBERED_NAMES or not _varies(atom, joiner, previous, kept):
            kept += (joiner, atom.casefold())
        elif not kept or kept[-1] != VARIES or joiner == "/":
            kept += (joiner, VARIES)
        previous = atom.casefold() if joiner != "" or not raw.startswith("http:") else ""
    found = "".join(kept)
    return VARIES if not found.replace(VARIES, "").strip("/-.$") else found


def _atoms(raw: str) -> list[tuple[str, str]]:
    """Each run of letters and digits, with the punctuation before it."""
    found = []
    joiner = atom = ""
    for char in raw:
        if char.isalnum():
            atom += char
        elif atom:
            found.append((joiner, atom))
            joiner, atom = char, ""
        else:
            joiner += char
    return [*found, (joiner, atom)] if joiner or atom else found


def _varies(atom: str, joiner: str, previous: str, kept: list[str]) -> bool:
    text = atom.casefold()
    after_varying = kept[-1:] == [VARIES]
    if text.isdigit():
        if joiner == "_":
            return len(text) > 2 or after_varying  # order_88213, but not address_2
        # python3.11 and GLIBC_2.34 are names.
        return joiner != "." or after_varying or not previous[-1:].isdigit()
    if text == "localhost" or (joiner == " " and text in UNITS):
        return True
    if text in CALENDAR:
        return atom.istitle()
    if not text.strip(_HEX) and text:
        has_digit = not text.isalpha()
        in_uuid = after_varying and joiner in ("-", ":") and len(text) in (2, 4)
        return in_uuid or len(text) >= (6 if has_digit else 8)
    if text.startswith("0x"):
        return True
    if after_varying and joiner == "-" and len(text) == 5 and not set(text) & set("aeiou"):
        return True  # the end of a Kubernetes name
    if text[:1].isdigit() and _NUMBER_LETTERS.issuperset(text.translate(_NO_DIGITS).split()):
        return True
    return (previous == "tmp" and joiner == "." and len(text) > 5) or _looks_random(atom)


def _looks_random(atom: str) -> bool:
    """Whether letters, capitals and digits alternate more than in a name that someone chose."""
    if len(atom) < 5 or not atom.isascii():
        return False
    if atom.startswith("tmp") and len(atom) > 8 and not atom.startswith("tmpl"):
        return True
    stem = atom.rstrip(_DIGITS)
    if len(atom) - len(stem) > 4 and stem.islower():
        return True  # go-build1234567
    kinds = _kinds(atom)
    if kinds.count("a9") + kinds.count("A9") + kinds.startswith("9") > 1:
        return not any(size in atom for size in ("32", "64", "256", "k8s")) or len(atom) > 19
    return "aaa" not in kinds and kinds.count("aA") + kinds.count("a9") + kinds.count("9a") > 1


def _kinds(text: str) -> str:
    return "".join("9" if c.isdigit() else "A" if c.isupper() else "a" for c in text)


def is_code(raw: str) -> bool:
    """Whether a token is an error code: `E0432`, `ORA-00942`, `ENOENT`, `ERR_REQUIRE_ESM`."""
    if not raw.isupper() or not raw[0].isalpha():
        return False
    letters = raw.rstrip(_DIGITS)
    if letters != raw:
        return letters.removesuffix("-").isalpha() and 2 < len(raw) - len(letters) < 6
    return raw.startswith("ERR_") or (raw[0] == "E" and raw.isalpha() and raw[:5] != "ERROR")


def is_exception_type(raw: str) -> bool:
    return raw.endswith(_TYPE_ENDINGS) and raw not in _TYPE_ENDINGS and "/" not in raw


def is_class_name(raw: str) -> bool:
    name = raw.rpartition(".")[2]
    return name[:1].isupper() and name.isalnum() and not name.isupper() and not name[1:].islower()


def without_position(text: str) -> str:
    """Drops the line and column from `a.py:3:10`."""
    name = text.rstrip(_DIGITS + ":")
    return text[: text.find(":", len(name))] if ":" in text[len(name) :] else text


def suffix(text: str) -> str:
    name = without_position(text).replace("\\", "/").rpartition("/")[2]
    _, dot, ending = name.rpartition(".")
    return ending if dot and ending[:1].isalpha() and ending.isalnum() and len(ending) < 7 else ""


def is_file_in_any_folder(text: str) -> bool:
    """Whether a token of a trigger is `<*>/name`, which is matched like any other path."""
    parts = text.replace("\\", "/").split("/")
    return len(parts) == 2 and parts[0] == WILD and WILD not in parts[1]


def is_path(text: str) -> bool:
    """Whether a token is a path of the file system: not `@babel/core`, `Europe/Paris` or a URL."""
    if "://" in text:
        return text.startswith("file:")
    if is_absolute(text) or text.replace("\\", "/").startswith(("./", "../", f"{WILD}/")):
        return True
    first, slash, _ = text.replace("\\", "/").partition("/")
    return bool(slash and suffix(text)) and first[:1] != "@" and suffix(first) not in _DOMAINS


def is_file(text: str) -> bool:
    """Whether a token may be a file: a path, `notes.txt` or `Makefile`, but not a host."""
    if is_path(text):
        return True
    name, ending = without_position(text), suffix(text)
    named = bool(ending) and ending not in _DOMAINS and "/" not in name
    return named or (name.endswith("file") and name != "file")


def is_certainly_file(text: str) -> bool:
    """Whether a token is surely a file: `users.csv` is, but `users.email` may be a column."""
    ending = suffix(text)
    known = ending in SOURCE_SUFFIXES or ending in DATA_SUFFIXES
    return is_path(text) or (known and "/" not in text)


def file_shape(raw: str) -> str:
    """The shape of a path's last part; of its last two, if the last is only an id."""
    folder, _, name = without_position(raw).replace("\\", "/").rpartition("/")
    found = shape(name)
    return f"{shape(folder.rpartition('/')[2])}/{VARIES}" if found == VARIES else found


def temporary_name(raw: str) -> tuple[str, str] | None:
    """What stands before and after the random part of a name in the folder for temporary files."""
    folder, _, name = raw.replace("\\", "/").rpartition("/")
    if not f"{folder}/".casefold().endswith(_TEMPORARY) or not name.isascii():
        return None
    ending = f".{suffix(name)}" if 0 < len(suffix(name)) < 6 else ""
    stem = name.removesuffix(ending)
    cut = max(stem.rfind(mark, 0, max(0, len(stem) - 6)) for mark in "-_.") + 1
    kinds = _kinds(stem[cut:])
    is_random = len(kinds) > 5 and any(pair in kinds for pair in ("9a", "9A", "aA", "Aa9", "AAa"))
    if stem.startswith("tmp") and len(stem) > 8:
        return "tmp", ending
    return (stem[:cut], ending) if is_random else None


def is_checkout(text: str) -> bool:
    """Whether a path is a checkout such as `/home/ann/shop`, all of which is incidental."""
    top, *parts = text.replace("\\", "/").split("/")
    at_home = len(parts) in (2, 3) and parts[0] in ("home", "users") and top[1:] in ("", ":")
    return at_home and "." not in "".join(parts[2:]) and top[:1] != "."
