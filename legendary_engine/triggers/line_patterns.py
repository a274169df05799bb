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
_STEP = rf"#\d+ \d+\.\d+ |(?:[^\t]+\t){{2}}(?={_TIME})|##\[error\]|::error[^:]*::"

LOG_PREFIX = re.compile(rf"^(?:[A-Za-z][\w.-]* +\|(?: |$)|{_TIME}(?: |$)|{_TASK}|{_STEP})+")
GUTTER = re.compile(r"^(?:E  +|\s+\| (?=\w+(?:Error|Exception))|\s*[│┃╰├×✖✗✘⨯●❯][─▶>]* |remote: )")
CAUSE = re.compile(r"\s*(?:> |\d+: |[├╰]─▶ )")
CAUSES = re.compile(r"(?:Caused by|\* What went wrong):$")
"""Under these, each line is the cause of the one above."""
JSON_TAIL = re.compile(r'"(?:\s*\}+|, ?"\w+":.*)$')
RECORD = re.compile(r'^\{"|=> \{"|(?:^| )(?:level|lvl)=\w+ ')
FIELDS = tuple(
    re.compile(rf'(?<!\w)(?:{names})(?:": ?|=)"((?:[^"\\]|\\.)+)"')
    for names in ("error|err|exception|cause|reason|stderr|output", "msg|message|detail|log")
)
"""The fields of a structured log's record that hold its message. The first says why."""
SEVERE_RECORD = re.compile(
    r'(?i:\b(?:err|error|fatal|failed|critical|panic)\b(?!": ?(?:null|false)))'
)
QUIET_RECORD = re.compile(r'(?i:\b(?:level|lvl|severity)(?:": ?"|=)(?:info|debug|trace)\b)')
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
    r"^(?:Error Trace|Failure/Error|failureType|Calls):|^\[?(?:INFO|DEBUG)\b|error detector$",
    rf"^(?:\w+:/*)?{_LOCATION}$",
)
"""Lines that never identify a failure."""

HEADING = _any(
    r"panicked at \S+:\d+:\d+:$",
    r"^CMake Error.*:$",
    r"^(?:Caused by|\* What went wrong|Error Message|Failure|Description|ERRORS):$",
    r"(?:^\S*|unexpected )(?i:error|exception):$|^(?:[A-Z]\w+::)+\w+:$",
    r"(?i:error): \[[\w-]+\]$|^ERROR in \S+(?: [\d:-]+)?$|^Problem \d+$",
    r"^\d+\) [\w\\]+::\w+|^ERROR .* :$|^Fail(?:ed|ing|ure) \w+:$",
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
    r"failed to run custom build|(?:error while importing|failed to import) test module|\.\.\.$",
    r"^(?:code|errno|syscall): |^\[ +FAILED +\]|error summary|identified some issues",
    r"not recoverable|exiting now|returned status \d|could not read from remote|build aborted",
    r"requirements could not be resolved|invocation in$|there are test failures",
    r"^configuration file \S+ test failed|^application failed to start|\.{4}failed$",
    r"\(code \d+\) at \S+\(\d+\)|process didn't exit successfully",
    r"^ERROR collecting|^Failed to compile|could not build wheels|failed building wheel",
    ignore_case=True,
)
"""Lines that say that something failed, and not why."""

_SURVIVED = r"(?i:[,;(] ?(?:ignor(?:ing|ed)|retrying|continuing|skipping|falling back)\b)"
_STYLE_CODE = r"(?:^|: )[CRW]\d{3,4}:? "
_LEVEL = r"^(?:\S+:? +){0,2}\[?"

CAPS = (
    (0, HEADING),
    (LAST_RESORT, SUMMARY),
    (LAST_RESORT + 5, _any(rf"{_LEVEL}[Ww]arning\b", r"^\S*(?: \S+)?Warning: ")),
    (0, _any(rf"{_LEVEL}(?:warn(?:ing)?|notice)\b", ignore_case=True)),
    (COMPLAINT - 5, _any(_SURVIVED, _STYLE_CODE)),
)
"""The most that a line can be worth, however alarming its words: the first that it fits decides."""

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
            r"^terminate called|^Error (?:response )?from \w+|^\*\* \(|\[emerg\]",
        ),
    ),
    (
        DIAGNOSTIC,
        _any(
            rf"^(?:\w+: ?)?{_LOCATION}(?::| -) ?\S| at \S+ line \d+(?:, <\w+> line \d+)?\.$",
            r"Assertion .* failed|^Expected equality|^\^[-^]* [A-Z]+\d+ ",
        ),
    ),
    (
        COMPLAINT,
        _any(
            r"\b(?:errors?|fail(?:ed|ure|s)?|fatal|cannot|can't|could ?n[o']t)\b",
            r"\b(?:unable|denied|refused|too \w+)\b",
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
            r"错误|錯誤|失败|失敗|エラー|오류|실패|ошибка|не удалось|fehler|erreur|échec|erro\b",
            ignore_case=True,
        ),
    ),
    (COMPLAINT - 10, _any(r"^(?:/\S+/)?(?!https?:)[a-z][\w.+-]*: .*\b(?:no|not|never|only)\b")),
    (LAST_RESORT + 1, _any(r"^(?:/\S+/)?[a-z][\w.+-]*: \S.*: [A-Za-z]+ \S")),  # program: what: why
)
"""What a line is worth: the first pattern that it fits decides."""

DETAILS = tuple(
    (re.compile(headline), re.compile(detail, re.MULTILINE))
    for headline, detail in (
        (r"cannot find symbol", r"symbol: +\w+ \w.*"),
        (r"mismatched types$", r"expected .*, found .*"),
        (r"\d+ validation errors? for", r"(?:^\S+\n)?[A-Z].*(?= \[type=)"),
        (r"Timeout .*exceeded|timeout of .* exceeded", r"(?<=- )waiting for .*"),
        (r"^Error: (?:Unsupported|Missing required) \w+$", r"^(?:An?|The|This) .*\".*"),
        (r"^Expected equality of these values", r"^[a-z].*"),
        (r"^# +Failed test", r"got: .*"),
        (r"ERESOLVE", r"peer \S+ from \S+"),
        (r"(?i:error|failed)|No solution found", r"(?<=^cause: ).*|^Because .*"),
    )
)
"""Headlines that many failures share, each with the text below it that says which this is."""

ASSERTION = _any(r"^assertion `left", r"(?:^|(?<=^Error: ))expect\(", r"Expected values to be")
COMPARED = _any(
    r"^(?:left|right|Expected|Received)(?: \w+)?: ", r"^\S+ !== \S+$", r"^[-+] +(?:\w+: |['\"\d])"
)
"""An assertion says nothing without the values that it compared, which follow it."""

CLAUSE = re.compile(r"(?<=\S): (?=\S)")
QUOTED = re.compile(r"(?<!\w)['\"`‘]/?\w")
PLAIN_CONTEXT = re.compile(r"^(?:(?!error|fatal|panic)[a-z ]+: ){2,}(?=(?:\S+ ){4,}\w+\.\w)")
"""Steps that led to a cause which names its own subject: `load: json: cannot fill ... Cart.id`."""
IDENTIFYING = _any(
    r"(?<!\w)['\"`‘](?![^\s'\"]*/)\w",  # a quoted name, other than a path
    rf"{_TYPE}|\([A-Z]\w+\)|\b[A-Z]+\d{{3,}}",  # a type or a code
    r": (?:\w+ )?[^\s<]*[./]\S+: $",  # the file that the next clause is about
)
"""What tells failures apart, and so may not be cut off."""
TEST_NAME = re.compile(
    r"(?:(?<= in )|(?<= by )|(?<= during ))(?:test_[a-z]\w*|Test[A-Z]\w*)(?![\w./(-])"
)

FALLBACKS = (
    (LAST_RESORT + 12, re.compile(r"^\+ +(where \S+ = [\w.]+\(.*)")),
    (LAST_RESORT + 10, re.compile(r"^> +(assert .*)")),
)
"""Where an assertion's values say nothing: the call that gave them, or else its statement."""

TRIMMINGS = tuple(
    re.compile(pattern)
    for pattern in (
        r"^(?:FAILED|ERROR) \S+(?:::.*?|\.py) - ",
        r"^(?:Exception in thread \"[^\"]*\" |Caused by: |==\d+==|\d+:\d+ |\^[-^]* |- )",
        rf"^(?:[\w.]+: ?|\[ERROR\] )?{_LOCATION}(?::in [`'][^']*')?(?::| -)? (?:\d{{3,}} )?",
        r"^(?:(?:Parse|Runtime) error near line \d+:|Error: (?:stepping|in prepare),|what\(\):) ",
        r"^(?:.* (?=FATAL: )|\[cause\]: |\S*python[\d.]*(?: -m \S+)?: |.*: (?=Assertion `))",
        r" \((?:@INC|from versions|you may|did you|perhaps)\b.*",
        r"(?<=[\w'\"`)])\. (?=[A-Z][a-z]+ ).*|[;,] did you mean .*|\.? +Stop\.$",
        r" (?:imported from \S+|\(from line \d+ of \S+\)|on address 0x.*|\[-W\S+\])$",
        r" \[recovered[^]]*\]$",
        r" (?:-> \[Help \d+\]|\[\S+proj\])$|, called in \S+ on line .*|; \S+ first defined here$",
        r" while parsing (?:near )?[\"'].*| \(error token is .*",
        r"(?<=[’'\"`]); (?:have|see|use|try) .*",
        r" at \S+ line \d+(?:, <\w+> line \d+)?\.$| in \S+(?: on line |:)\d+$",
    )
)
