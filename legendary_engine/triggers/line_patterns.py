"""Patterns for the lines that may say why a run failed, and what each is worth."""

import re

from legendary_engine.triggers.boilerplate import LOCATION, any_of

EXCEPTION, ERROR, ANNOUNCED, DIAGNOSTIC, COMPLAINT = 90, 80, 78, 70, 50
WARNING, LAST_RESORT, GUESS = 35, 30, 29

_FOREIGN_ERROR = (
    "错误|錯誤|エラー|오류|ошибка|помилка|fehler|erreur|errore|erro|błąd|chyba|fout|hata|hiba|lỗi"
)
_FOREIGN_WARNING = "警告|경고|предупреждение|warnung|avertissement|advertencia|aviso|avviso|uyarı"
TYPE = r"(?<![\w$.])(?:[\w$]+(?:\.|::|\\))*[A-Z]\w*(?:Error|Exception|Fault|Failure|Violation)"

CAUSE = re.compile(r"\s*(?:> |\d+: |[├╰]─▶ )")
CAUSES = re.compile(r"(?:Caused by|\* What went wrong):$")
"""Under these, each line is the cause of the one above."""
PYTHON_FRAME = re.compile(r'File ".*", line \d+')
RAISED = re.compile(r"(?:\w+\.)*(?:[A-Z]\w+|\w+\.\w+)(?:: |$)")
CHAINED = re.compile(r"^\s*(?:Caused by|\[cause\]): |the direct cause of the|During handling of")

HEADING = any_of(
    r"panicked at \S+:\d+:\d+:$",
    r"^CMake Error.*:$",
    r"^(?:Caused by|\* What went wrong|Error Message|Failure|Description|ERRORS):$",
    r"(?:^\S*|unexpected |: )(?i:error|exception):$|^(?:[A-Z]\w+::)+\w+:$",
    r"(?i:error): \[[\w-]+\]$|^ERROR in \S+(?: [\d:-]+)?$|^Problem \d+$",
    r"^\d+\) [\w\\]+::\w+|^ERROR .* :$|^Fail(?:ed|ing|ure) \w+:$",
    r"^rake aborted!$|\.\.\. ERROR$|:\d+: Failure$",
)
"""Lines whose next line is the message."""

_SURVIVED = r"(?i:[,;(] ?(?:ignor(?:ing|ed)|retrying|continuing|skipping|falling back)\b)"
_STYLE_CODE = r"(?:^|: )[CRW]\d{3,4}:? "
_WARNING_TYPE = r"^\S*(?: \S+)?Warning: "
_LEVEL = r"^(?:\S+:? +){0,2}\[?"

CAPS = (
    (0, HEADING),
    (WARNING, any_of(rf"{_LEVEL}(?:[Ww]arning\b|(?i:{_FOREIGN_WARNING}))", _WARNING_TYPE)),
    (0, any_of(rf"{_LEVEL}(?:warn(?:ing)?|notice)\b", ignore_case=True)),
    (COMPLAINT - 5, any_of(_SURVIVED, _STYLE_CODE)),
)
"""The most that a line can be worth, however alarming its words: the first that it fits decides."""

SCORES = (
    (95, any_of(r"^what\(\): ", r"^(?:==\d+==)?(?:ERROR|WARNING): \w+Sanitizer")),
    (95, any_of(r"^No output has been received|^The job exceeded|^Too long with no output")),
    (
        EXCEPTION,
        any_of(
            rf"^(?:Exception in thread \S+ |Caused by: |\[cause\]: |Uncaught |Unhandled \S+ )?"
            rf"{TYPE}(?: \[\w+\])?(?::|$)",
            rf"\({TYPE}\)$|^Error(?: \[\w+\])?: |^panic: |^thrown: |Uncaught {TYPE}",
            r"^(?:\w+\.)+(?:(?:errors|exceptions|exc)\.[A-Z]|\w*(?:Not[A-Z]|Timeout|Invalid))\w*: ",
        ),
    ),
    (
        ERROR,
        any_of(
            r"(?i:(?:^|[\s:\[=])(?:error|fatal|panic|critical)"
            r"(?:\[\w+\]| [A-Z]+\d+| \d+[ (\w)]*)?[:\]])",
            r"^\d+:\d+ +error |^(?:npm|pnpm|yarn) (?:error|ERR!) |^(?:ERROR|FATAL|error|[Ee]:) ",
            r"^(?:Parse|Runtime) error|^\S+: \*\*\* |undefined reference to|multiple definition of",
            rf"^! \[|^CONFLICT |^(?:{LOCATION}: )?[A-Z]{{1,4}}-?\d{{3,5}}:? ",
            rf"^(?:FAILED|ERROR) \S+::\S+ - |{TYPE}: ",
            r"^terminate called|^Error (?:response )?from \w+|^\*\* \(|\[emerg\]",
            rf"(?i:(?:^|[\s:])(?:{_FOREIGN_ERROR})(?: [A-Z]+\d+)? ?[:：])",
            r"^\W*ERROR! |^Error in \S.* : ",
        ),
    ),
    (
        DIAGNOSTIC,
        any_of(
            rf"^(?:\w+: ?)?{LOCATION}(?::| -) ?\S|^\S+\.\w+:\d+(?::\d+)? +[A-Za-z]",
            r"^\S{1,6} +\S+\.\w+:\d+:\d+: \w",
            r" at \S+ line \d+(?:, <\w+> line \d+)?\.$",
            r"Assertion .* failed|^Expected equality|^\^[-^]* [A-Z]+\d+ ",
        ),
    ),
    (
        COMPLAINT,
        any_of(
            r"\b(?:errors?|fail(?:ed|ure|s)?|fatal|cannot|can't|could ?n[o']t)\b",
            r"\b(?:unable|denied|refused|too \w+|needs?|needed)\b|^timeout\b",
            r"\b(?:not (?:found|permitted|allowed|supported|defined|recognized|in |an? )|no such)",
            r"\b(?:(?:does|did|is|was|has) ?n[o']t)\b|(?-i:[a-z](?:BackOff|Killed)\b)",
            r"\b(?:invalid|illegal|missing|unexpected|undefined|unknown|unrecognized|unbound)\b",
            r"\b(?:timed out|exceeded|locked|killed|aborted|fault|deadlock|rejected|corrupt\w*)\b",
            r"\b(?:unauthorized|forbidden|violat\w+|already (?:exists|in use)|out of \w+)\b",
            r"\b(?:no space|no matching|bad|mismatch|unsupported|unresolved|conflict|expired)\b",
            r"\b(?:expected\b.*\b(?:got|but|found)|got\b.*\bwant|must be|requires|deprecated)\b",
            r"(?-i:\bE(?:CONN|ADDR|NO|ACCES|PERM|PIPE|TIMEDOUT)[A-Z]*\b|^(?:--- )?FAIL)",
            r"\b(?:unterminated|no \w+ (?:named|found|called|available)|broken|malformed)\b",
            r"\b(?:exhausted|overflow|detected|not set|is (?:empty|required)|unreachable)\b",
            r"\b(?:not (?:available|installed|valid|equal|exist|match)|no \w+ (?:file|left))\b",
            rf"(?:{_FOREIGN_ERROR})(?![a-z])",
            r"失败|失敗|无法|找不到|不是|不存在|できません|ません|실패|없습니다",
            r"\b(?:не|невозможно|nicht|kein\w*|falsch|fehlgeschlagen|pas|échec|introuvable)\b",
            r"\b(?:impossible|aucun|no (?:se|es|existe)|não|non (?:è|trovato)|nie|niet|değil)\b",
            ignore_case=True,
        ),
    ),
    (COMPLAINT - 10, any_of(r"^(?:/\S+/)?(?!https?:)[a-z][\w.+-]*: .*\b(?:no|not|never|only)\b")),
    (LAST_RESORT + 1, any_of(r"^(?:/\S+/)?[a-z][\w.+-]*: \S.*: [A-Za-z]+ \S")),  # who: what: why
)
"""What a line is worth: the first pattern that it fits decides."""

DETAILS = tuple(
    (re.compile(headline), re.compile(detail, re.MULTILINE))
    for headline, detail in (
        (r"^Error:\s+(?:Should \w+ \w+|Not equal|Received unexpected)", r"(?<=^Messages:).+"),
        (r"^(?:[\w.]+\.)?Assertion\w*Error:?$", r"\A(?:.*:\n)?(?!at ).+"),
        (r"mismatched types$", r"expected .*, found .*"),
        (r"\d+ validation errors? for", r"(?:^\S+\n)?[A-Z].*(?= \[type=)"),
        (r"Timeout .*exceeded|timeout of .* exceeded", r"(?<=- )waiting for .*"),
        (r"^Error: (?:Unsupported|Missing required) \w+$", r"^(?:An?|The|This) .*\".*"),
        (r"^Expected equality of these values", r"^[a-z].*"),
        (r"ERESOLVE", r"peer \S+ from \S+"),
        (r"(?i:error|failed)|No solution found", r"(?<=^cause: ).*|^Because .*"),
    )
)
"""Headlines that many failures share, each with the text below it that says which this is."""

ASSERTION = any_of(r"^assertion `left", r"(?:^|(?<=^Error: ))expect\(", r"Expected values to be")
COMPARED = any_of(
    r"^(?:left|right|Expected|Received)(?: \w+)?: ", r"^\S+ !== \S+$", r"^[-+] +(?:\w+: |['\"\d])"
)
"""An assertion says nothing without the values that it compared, which follow it."""

FALLBACKS = (
    (LAST_RESORT + 12, re.compile(r"^\+ +(where \S+ = [\w.]+\(.*)")),
    (LAST_RESORT + 10, re.compile(r"^> +(assert .*)")),
)
"""Where an assertion's values say nothing: the call that gave them, or else its statement."""

ASSERTING = any_of(
    r"\b(?:should|expect\w*|want\w*|got|must|fail\w*|errors?|missing|not|cannot|unexpected)\b",
    r"\b(?:incorrect\w*|wrong|mismatch|invalid|timed out|assert\w*|lacks?|still)\b|[!=]=|n't\b",
    ignore_case=True,
)
"""The words of a failed check, as opposed to those of a test that logs its progress."""
COMPARING = re.compile(r"(?i:\b(?:got|want|expected|failed)\b)")
TEST_LOG = re.compile(r"\w+\.go:\d+: ")
"""Go prints a test's logs and its failed checks alike."""
NAMES = re.compile(r"(?<!\S)(?:--?[A-Za-z][\w-]+|[^\s/]*/\S*)|\b\w+[-.]\w[-.\w]*")
"""Options, paths and package names, whose words say nothing about the line."""
