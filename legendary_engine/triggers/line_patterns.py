"""The kinds of line that tools print when they fail, for picking triggers."""

import re

EXCEPTION, ERROR, ANNOUNCED, DIAGNOSTIC, COMPLAINT, LAST_RESORT = 90, 80, 78, 70, 50, 30


def _any(*alternatives: str, ignore_case: bool = False) -> re.Pattern[str]:
    joined = "|".join(f"(?:{each})" for each in alternatives)
    return re.compile(joined, re.IGNORECASE if ignore_case else 0)


_TIME = r"\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]?"
_FILE = r"(?:[A-Za-z]:)?[^\s:()]+"
_POSITION = r"(?::\d+(?::\d+)?|\(\d+(?:,\d+)?\)|: (?:line )?\d+(?=:)|:\(\.\w+[^)]*\)|:\[\d+,\d+\])"
_LOCATION = rf"{_FILE}{_POSITION}"
_TYPE = r"(?<![\w$.])(?:[\w$]+(?:\.|::|\\))*[A-Z]\w*(?:Error|Exception|Fault|Failure|Violation)"

_TASK = r"\[(?!error|fatal|warn|cause)[a-z\d][\w:@/-]*\] |[a-z@][\w/-]*:[a-z][\w-]*: "

LOG_PREFIX = re.compile(rf"^(?:[A-Za-z][\w.-]* +\| |#\d+ \d+\.\d+ |{_TIME} |{_TASK}|##\[error\])+")
GUTTER = re.compile(r"^(?:E  +|\s+\| (?=\w+(?:Error|Exception))|\s*[│┃╰├×✖✗✘⨯●❯][─▶>]* |remote: )")
JSON_TAIL = re.compile(r'"(?:\s*\}+|, ?"\w+":.*)$')
JSON_MESSAGE = re.compile(r'"(?:msg|message|error|err|detail|reason)": ?"([^"]+)"')
PYTHON_FRAME = re.compile(r'File ".*", line \d+')
RAISED = re.compile(r"(?:\w+\.)*(?:[A-Z]\w+|\w+\.\w+)(?:: |$)")
CHAINED = re.compile(r"^\s*(?:Caused by|\[cause\]): |the direct cause of the|During handling of")

NOISE = _any(
    r"^(?:at|from) \S.*(?:\)|:\d+|')(?: \{)?$",  # stack frames
    r'^File ".*", line \d+|^#\d+ +0x|^goroutine \d+|^\d+: \S+$',
    r"^>? ?\d* *[|│]|^> |^[-=_^~*. ]+$|^-->|^LINE \d+:",  # quoted code and rules
    r"^(?:raise|throw|return|def|class|except|import|const|let|var|if|with|await|self\S*)[ (]",
    r"^(?:= )?(?i:hint|help|note|tip|see|usage|for more|did you mean|try|info|debug)\b",
    r"^(?:✓|✔|ok |PASS|--- PASS|=== RUN|# Subtest)| PASSED| \.\.\. ok$|: note: |: usage: ",
    r"^(?:Success|Requirement already|Compiling|Downloading|Collecting|Checking|-- )",
    r"\b(?:0|[Nn]o) (?:errors?|failures?|failed|problems?|issues|broken)\b",
    r"^\S+:\d+: (?:in \S+|[A-Z]\w+)$|^\+ +(?:where|and) |^[_=-]{3,} .* [_=-]{3,}$",
)
"""Lines that never identify a failure."""

HEADING = _any(
    r"panicked at \S+:\d+:\d+:$",
    r"^CMake Error.*:$",
    r"^(?:Caused by|\* What went wrong|Failure/Error|Error Trace|Error Message|Failure):$",
    r"^\S*(?i:error|exception):$",
)
"""Lines whose next line is the message."""

SUMMARY = _any(
    r"could not compile|aborting due to|ld returned \d+",
    r"linker command failed|linking with .* failed",
    r"\*\*\* \[.*\] Error \d+|failed to push some refs",
    r"errors occurred|compilation (?:terminated|fail)",
    r"\b\d+ (?:errors?|failed|failures?|failing|problems?|warnings?)\b|failures=\d|errors=\d",
    r"^(?:--- )?(?:FAIL|FAILED|ERROR):? +\S+(?: \(.*\))?$",
    r"^not ok \d|\.\.\. (?:FAIL|ERROR)|FAILED +\[",
    r"^(?:npm|pnpm|yarn) (?:error|ERR!) (?:code|errno|syscall|path|command|A complete|Lifecycle)",
    r"(?:command|process|script|task|build|step|test|tests|job|suite) (?:\S+ )?(?:failed|exited)\b"
    r"(?: with (?:exit )?(?:code|status) \d+| to run| with an exception)?[.:!]?(?:,.*)?$",
    r"subprocess-exited-with-error|did not (?:run|complete) successfully|-generation-failed",
    r"^(?:FAILED|ERROR) \S+::\S+ - (?:assert|AssertionError)|\d+ sub-exception|\d+ Aborted\b",
    r"treated as errors|something went wrong|^Execution failed for task|^exit status",
    r"failed to run custom build|error while importing test module|\.\.\.$",
    r"^(?:code|errno|syscall): ",
    r"^ERROR collecting|^Failed to compile|could not build wheels|failed building wheel",
    ignore_case=True,
)
"""Lines that say that something failed, and not why."""

WARNING = re.compile(r"(?i:^(?:\S+:? +){0,2}\[?(?:warn(?:ing)?|notice)\b)|^\S*(?: \S+)?Warning: ")

SCORES = (
    (95, _any(r"^what\(\): ", r"^(?:==\d+==)?(?:ERROR|WARNING): \w+Sanitizer")),
    (
        EXCEPTION,
        _any(
            rf"^(?:Exception in thread \S+ |Caused by: |\[cause\]: |Uncaught |Unhandled \S+ )?"
            rf"{_TYPE}(?: \[\w+\])?(?::|$)",
            rf"\({_TYPE}\)$|^Error(?: \[\w+\])?: |^panic: |^thrown: |Uncaught {_TYPE}",
        ),
    ),
    (
        ERROR,
        _any(
            r"(?i:(?:^|[\s:\[=])(?:error|fatal|panic|critical)"
            r"(?:\[\w+\]| [A-Z]+\d+| \d+[ (\w)]*)?[:\]])",
            r"^\d+:\d+ +error |^(?:npm|pnpm|yarn) (?:error|ERR!) |^(?:ERROR|FATAL|error|[Ee]:) ",
            r"^(?:Parse|Runtime) error|: \*\*\* |undefined reference to|multiple definition of",
            rf"^! \[|^CONFLICT |^(?:{_LOCATION}: )?[A-Z]{{1,4}}-?\d{{3,5}}:? ",
            rf"^(?:FAILED|ERROR) \S+::\S+ - |{_TYPE}: ",
            r"^terminate called|^Error (?:response )?from \w+|level=(?:error|fatal)",
        ),
    ),
    (DIAGNOSTIC, _any(rf"^(?:\w+: ?)?{_LOCATION}(?::| -) ?\S", r"Assertion .* failed")),
    (
        COMPLAINT,
        _any(
            r"\b(?:errors?|fail(?:ed|ure|s)?|fatal|cannot|can't|could ?n[o']t)\b",
            r"\b(?:unable|denied|refused|too \w+)\b",
            r"\b(?:not (?:found|permitted|allowed|supported|defined|a |an )|no such|does ?n[o']t)",
            r"\b(?:invalid|illegal|missing|unexpected|undefined|unknown|unrecognized|unbound)\b",
            r"\b(?:timed out|exceeded|locked|killed|aborted|fault|deadlock|rejected|corrupt\w*)\b",
            r"\b(?:unauthorized|forbidden|violat\w+|already (?:exists|in use)|out of \w+)\b",
            r"\b(?:no space|no matching|bad|mismatch|unsupported|unresolved|conflict|expired)\b",
            r"\b(?:expected\b.*\b(?:got|but|found)|got\b.*\bwant|must be|requires|deprecated)\b",
            r"(?-i:\bE(?:CONN|ADDR|NO|ACCES|PERM|PIPE|TIMEDOUT)[A-Z]*\b|^(?:--- )?FAIL)",
            r"\b(?:unterminated|no \w+ (?:named|found|called|available)|broken|malformed)\b",
            r"错误|錯誤|失败|失敗|エラー|오류|실패|ошибка|не удалось|fehler|erreur|échec|erro\b",
            ignore_case=True,
        ),
    ),
    (COMPLAINT - 10, _any(r"^(?:/\S+/)?(?!https?:)[a-z][\w.+-]*: .*\b(?:no|not|never|only)\b")),
)
"""What a line is worth: the first pattern that it fits decides."""

DETAILS = tuple(
    (re.compile(headline), re.compile(detail))
    for headline, detail in (
        (r"cannot find symbol", r"symbol: +\w+ \w.*"),
        (r"mismatched types$", r"expected .*, found .*"),
        (r"\d+ validation errors? for", r"[A-Z].*(?= \[type=)"),
        (r"ERESOLVE", r"peer \S+ from \S+"),
        (r"(?i:error|failed)|No solution found", r"(?<=^cause: ).*|^Because .*"),
    )
)
"""Headlines that many failures share, each with the text below it that says which this is."""

ASSERTION = _any(r"^assertion `left", r"^(?:Error: )?expect\(", r"Expected values to be")
COMPARED = _any(r"^(?:left|right|Expected|Received)(?: \w+)?: ", r"^\S+ !== \S+$", r"^[-+] +\w+: ")
"""An assertion says nothing without the values that it compared, which follow it."""

FAILED_STATEMENT = re.compile(r"^> +(assert .*)")

TRIMMINGS = tuple(
    re.compile(pattern)
    for pattern in (
        r"^(?:FAILED|ERROR) \S+::.*? - ",
        r"^(?:Exception in thread \"[^\"]*\" |Caused by: |==\d+==|\d+:\d+ )",
        rf"^(?:[\w.]+: ?|\[ERROR\] )?{_LOCATION}(?::in [`'][^']*')?(?::| -)? (?:\d{{3,}} )?",
        r"^(?:(?:Parse|Runtime) error near line \d+:|Error: (?:stepping|in prepare),|what\(\):) ",
        r"^(?:.* (?=FATAL: )|\[cause\]: |/\S+/python[\d.]*: |.*: (?=Assertion `))",
        r" \((?:@INC|from versions|you may|did you|perhaps)\b.*",
        r"(?<=[\w'\"`)])\. (?=[A-Z][a-z]+ ).*|[;,] did you mean .*|\.? +Stop\.$",
        r" (?:imported from \S+|\(from line \d+ of \S+\)|on address 0x.*|\[-W\S+\])$",
        r" at \S+ line \d+(?:, <\w+> line \d+)?\.$| in \S+(?: on line |:)\d+$",
    )
)
