"""Patterns for the lines of a failing run that do not say why it failed."""

import re


def any_of(*alternatives: str, ignore_case: bool = False) -> re.Pattern[str]:
    joined = "|".join(f"(?:{each})" for each in alternatives)
    return re.compile(joined, re.IGNORECASE if ignore_case else 0)


LOCATION = (
    r"(?:[A-Za-z]:)?[^\s:()]+"
    r"(?::\d+(?::\d+)?(?:-\d+)?|\(\d+(?:,\d+)?\)|: (?:line )?\d+(?=:)|:\(\.\w+[^)]*\)|:\[\d+,\d+\])"
)

NOISE = any_of(
    # Stack frames and bare locations
    r"^(?:at|from) \S.*(?:\)|:\d+|'|line \d+\.)(?: \{)?$|^at:? \S+ ?[(\[]| at \S+ \(\S+:\d+\)$",
    r'^File ".*", line \d+|^#\d+ +(?:0x|\S+\(\d+\): )|^goroutine \d+|^\d+: \S+$|^\.\.\. \d+ more',
    rf"^(?:\w+:/*|# |rspec )?{LOCATION}(?:: *|:in [`'].*'| \+0x\w+| # .*)?$",
    r"^\S+:\d+: (?:in \S+|(?!Failure)[A-Z]\w+|: # .*)$|^\(\w+[^)]*\) \S+:\d+: |^# \(in ",
    # Quoted code, diffs, search results and rules
    r"^(?:\S+ )?(?:\d+ +)?\d+ *[|│]|^[|│]|^> |^-->|^LINE \d+:|^\S+:\d+:(?!\d|in )[^\s:]",
    r"^(?:raise|throw|return|def|class|except|import|const|let|var|if|with|await|self\S*)[ (]",
    r"^(?:echo|//) ",
    r"^(?:export|func|fn|pub|public|private|type) .*[;{]$|^\+ +(?:where|and) |^(?:---|\+\+\+|@@) ",
    r"^[-=_^~*. ]+$|^[_=-]{3,} .* [_=-]{3,}$|━━━|^=[A-Z ]+====",
    r"\S\t+\S[^\t]*\t+\S[^\t]*\t+\S",  # a table's row
    # Echoed commands
    r'^\$ |^\++ ?(?!ERROR|error:)[\w/.]|^The command "|^(?:\S*[^\s:] ){1,3}(?:-\S+ (?:\S+ )?){3}',
    # Progress, and logs below the level of a warning
    r"^(?:Success|Requirement already|Compiling|Downloading|Collecting|[Cc]hecking|-- )",
    r"^(?:Running|Installing|Fetching|Using|Testing|Building|Starting|Applying) "
    r"(?!.*(?:error|failed):)",
    r"^\[?(?:INFO|DEBUG)\b|\d:\d\d(?:\.\d+)?Z?\]?.{0,12} \[?(?:INFO|DEBUG|TRACE)\b",
    r"^(?!ERROR|FATAL)[A-Z]{2,6}\s+\S+$|^# \S+(?: \[\S+\])?$|error detector$",
    # Advice
    r"^(?:= )?(?i:hint|help|note|tip|see|usage|for more|did you mean|try|info|debug)\b|^[iℹ] ",
    r": note: |: usage: |^(?:\[ERROR\] +)?(?:Please |To see|Re-run|For more|After correcting)",
    r"^(?:\S+ ){0,2}(?:[Rr]e-?r|R)un (?:with|again|['\"`])|^Finished '|^or: ",
    # Tests that did not fail, and the labels in a report
    r"^(?:✓|✔|ok |PASS|--- PASS|=== RUN|# Subtest)| PASSED| \.\.\. ok$|\bSKIPPED\b",
    r"\b(?:0|[Nn]o) (?:errors?|failures?|failed|problems?|issues|broken)\b(?! in)",
    r"^(?:Error Trace|Failure/Error|failureType|Calls|Test|Diff|Stack Trace|stack|operator):",
)
"""Lines that are no message about a failure at all."""

_WORK = "command|process|script|task|build|step|tests?|job|suite|run|hook|checks?|installation"

SUMMARY = any_of(
    # Tallies
    r"\b\d+ (?:(?:compile )?errors?|fail(?:ed|ures?|ing)?|problems?|warnings?)\b(?!: \S)",
    r"(?:failures|errors)=\d|\b\d+ (?:tests?|specs?|checks?|suites?) failed",
    r"^(?:Tests?|Test Suites|Ran|Tasks|Failures?|Failed|Finished)[:!]? +(?:run: |- )?(?:\d|Failed)",
    r"^\d\d? ?\S{0,4} ?\w+[.:]?$|^(?:\* )?\S+: \d\d?$|^too many errors|\bone error found",
    r"errors occurred|\d+ sub-exception|^Some \w+ were emitted|looks like you failed",
    # That a test, task or program failed
    r"^(?-i:(?:--- )?(?:FAIL|FAILED|Failed):?\s+\S+(?:\s+\S+s| [(\[].*[)\]])?)$|^\[ +FAILED +\]",
    r"^not ok \d|\.\.\. (?:FAIL|ERROR)|FAILED +\[|\.{4}failed$|^ERROR collecting",
    r"^(?:FAILED|ERROR) \S+::\S+ - (?:assert|AssertionError)|^\W*unhandled errors?(?: \w+){0,2}$",
    rf"\b(?:{_WORK}) (?:\S+ )?(?:failed|exited)\b"
    r"(?: with (?:exit )?(?:code|status) \d+| to run| with an exception)?[.:!]?(?:,.*| \(.*)?$",
    rf"^(?:\S+ )?(?:{_WORK})\b.* (?:failed|exited|finished with)"
    r"(?: with)?(?: error:.* exited)?(?: exit)?(?: \(?(?:code|status):?)? +\(?\d+\b",
    r"^(?:\S+ ){0,3}exit(?:ed with)? (?:code|status):? \d+\W*$|returned status \d|\d+ Aborted\b",
    r"^(?:\S+ ){1,2}exited with \d+\W*$|^(?:\S+ )?\w+ failed\W*(?:see .*)?$|^FAILURES|^Aborted due",
    r"^Failed \w+s: |^The following .* failed:$|\btests? (?:suite )?\S*: FAIL$",
    r"there (?:are|were) (?:test failures|failing tests)|tests unsuccessful|dubious, test returned",
    r"subprocess-exited-with-error|did(?: not|n't) (?:run|complete|exit) successfully",
    r"something went wrong|not recoverable|exiting now|^Execution (?:halted|failed for task)",
    r"^application failed to start|^configuration file \S+ test failed|\(code \d+\) at \S+\(\d+\)",
    r"(?:error while importing|failed to import) test module|error summary|identified some issues",
    # Build tools and package managers, repeating a failure from below
    r"could not compile|aborting due to|due to -Werror|^Failed to compile",
    r"compilation (?:terminated|fail)",
    r"ld returned \d+|linker command failed|linking with .* failed|treated as errors",
    r"\*\*\* \[.*\] \S+ \d+|recipe for target .* failed|waiting for unfinished jobs|build aborted",
    r"failed to run custom build|could not build wheels|failed building wheel|-generation-failed",
    r"requirements could not be resolved|invocation in$|ELIFECYCLE|^(?:code|errno|syscall): ",
    r"^(?:npm|pnpm|yarn) (?:error|ERR!) (?:code|errno|syscall|path|command|A complete|Lifecycle)",
    r"^(?:npm|pnpm|yarn) (?:error|ERR!) (?:Linux|Darwin|Windows|argv|node|npm|cwd|Test failed)",
    r"errored after|emergency stop|fatal error occurred|your build (?:exited|has been)",
    r"failed to push some refs|could not read from remote|^Automatic merge failed",
    # Too short to name anything: a label, or two words in another script
    r"(?<!/)\.\.\.$|^(?:\w+ ){0,2}\w+:$|^(?:[^\x00-\x7f]{1,8} )?[^\x00-\x7f]{1,8}[.!]?$",
    ignore_case=True,
)
"""Lines that say that something failed, and not why."""

SCRIPT_FAILED = re.compile(
    r"(?:npm|pnpm|yarn) (?:error|ERR!) .*(?:ELIFECYCLE|Lifecycle|Failed at the|Test failed)"
)
"""A package manager reports that a script failed, so none of its own lines is the cause."""
