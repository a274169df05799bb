import json
import re
from pathlib import Path

import pytest

from legendary_engine.triggers.picking import pick_triggers

CASES = {
    "the message, not the test": (
        "____ test_a ____\n>       load()\nE       KeyError: 'region'\n\na.py:3: KeyError\n"
        "FAILED a.py::test_a - KeyError: 'region'\n1 failed in 0.1s",
        ["KeyError: 'region'"],
    ),
    "the statement of a bare assertion": (
        ">       assert cart.is_paid\nE       assert False\nFAILED a.py::test_a - assert False",
        ["assert cart.is_paid"],
    ),
    "the cause, not the summary": (
        "/usr/bin/ld: a.o: in function `main':\na.c:(.text+0x9): undefined reference to `pow'\n"
        "collect2: error: ld returned 1 exit status\nmake: *** [Makefile:2: all] Error 1",
        ["undefined reference to `pow'"],
    ),
    "an error, not an earlier warning": (
        "a.c:1:1: warning: unused variable 'x'\na.c:2:1: error: unknown type name 'uint'",
        ["error: unknown type name 'uint'"],
    ),
    "both ends of a chain": (
        'Exception in thread "main" shop.BootException: catalog is unreadable\n'
        "\tat A.main(A.java:1)\n"
        "Caused by: java.io.FileNotFoundException: catalog.xml\n\t... 1 more",
        ["java.io.FileNotFoundException: catalog.xml", "shop.BootException: catalog is unreadable"],
    ),
    "an exception with any name": (
        'Traceback (most recent call last):\n  File "a.py", line 1, in f\n    fail("cannot")\n'
        "shop.Gone: tenant has moved",
        ["shop.Gone: tenant has moved"],
    ),
    "the line under a heading": (
        "thread 'main' panicked at src/main.rs:3:5:\nledger is unbalanced\nnote: run with ...",
        ["ledger is unbalanced"],
    ),
    "the example that failed, not the word that it did": (
        'File "a.py", line 3, in a.total\nFailed example:\n    total(basket)\nExpected:\n    2\n'
        "Got:\n    1\n***Test Failed*** 1 failures.",
        ["total(basket)"],
    ),
    "a program's complaint in words that sound harmless": (
        "reading rules\nsed: -e expression #1, char 7: Unmatched ( or [",
        ["sed: -e expression #1, char 7: Unmatched ( or ["],
    ),
    "the detail under a stock headline": (
        "A.java:1: error: cannot find symbol\n  Gson g;\n  ^\n  symbol: class Gson\n1 error",
        ["symbol: class Gson"],
    ),
    "an assertion with its values": (
        "thread 'adds' panicked at a.rs:2:1:\n"
        "assertion `left == right` failed\n  left: 2\n right: 3",
        ["assertion `left == right` failed\nleft: 2\nright: 3"],
    ),
    "text inside a JSON log": (
        json.dumps({"msg": "step failed", "output": "start\nKeyError: 'region'\n"}),
        ["KeyError: 'region'"],
    ),
    "no colour or CI prefix": (
        "2026-01-02T10:00:00.123Z \x1b[31mci.sh: line 2: DB_URL: unbound variable\x1b[0m\r\n",
        ["DB_URL: unbound variable"],
    ),
    "the call behind an assertion that says nothing": (
        ">   assert total(cart) == 5\nE   assert None == 5\nE    +  where None = total([1])",
        ["where None = total([1])"],
    ),
    "the last of a list of causes": (
        "Error: cannot load profile\n\nCaused by:\n    0: bad profile\n    1: missing field `port`",
        ["missing field `port`"],
    ),
    "the last of a build's nested reasons": (
        "* What went wrong:\nExecution failed for task ':a:jar'.\n> Could not resolve ':a'.\n"
        "   > Could not find shop:money:2.1.\n\n* Try:\n> Run with --info",
        ["Could not find shop:money:2.1."],
    ),
    "the end of a long chain of clauses": (
        "docker: Error response from daemon: driver failed programming external connectivity on "
        "endpoint calm_bohr: Bind for 0.0.0.0:80 failed: port is already allocated",
        ["port is already allocated"],
    ),
    "the end of a chain, with its subject": (
        "./app: error while loading shared libraries: libpq.so.5: cannot open shared object file: "
        "No such file or directory",
        ["libpq.so.5: cannot open shared object file: No such file or directory"],
    ),
    "the last cause when each has a heading": (
        "error: failed to get `a`\n\nCaused by:\n  failed to parse manifest\n\n"
        "Caused by:\n  no targets specified in the manifest",
        ["no targets specified in the manifest"],
    ),
    "a cause that names its subject, without the steps to it": (
        "read cart: json: cannot unmarshal string into field Cart.total",
        ["cannot unmarshal string into field Cart.total"],
    ),
    "a field with its complaint": (
        "ValidationError: 1 validation error for Settings\nport\n  Field required [type=missing]",
        ["port\nField required"],
    ),
    "a wildcard for a test's name": (
        "LeakError: socket left open by test_refund at teardown",
        ["LeakError: socket left open by <*> at teardown"],
    ),
    "a JSON record's error before its message": (
        '{"level":"info","msg":"cannot use cache"}\n'
        '{"level":"error","msg":"sync failed","err":"token was revoked"}',
        ["token was revoked"],
    ),
    "a logfmt record's error without its other fields": (
        'level=error msg="sync failed" user=ann error="bucket \\"logs\\" is read-only" took=3ms',
        ['bucket "logs" is read-only'],
    ),
    "a record without quoted fields": ("level=error msg=revoked", ["level=error msg=revoked"]),
    "no job, step or annotation": (
        "lint\tRun ruff\t2026-01-02T10:00:00Z ::error line=2::a.py:2:1: F821 Undefined name `log`",
        ["F821 Undefined name `log`"],
    ),
    "not an error that the program survived": (
        "ERROR upload failed, retrying\nERROR licence has expired",
        ["ERROR licence has expired"],
    ),
    "a linter's error, not its remark on style": (
        "a.py:1:0: C0114: Missing module docstring\na.py:3:1: E0602: Undefined variable 'log'",
        ["E0602: Undefined variable 'log'"],
    ),
    "the message under a bare code": (
        "A.hs:3:1: error: [GHC-88464]\n    Variable not in scope: sortOn",
        ["Variable not in scope: sortOn"],
    ),
    "the message under a bare class": (
        "Failure/Error: cart.add(item)\n\nShop::Full:\n  basket holds too much",
        ["basket holds too much"],
    ),
    "the exception, not the runner's wrapper": (
        "ImportError: Failed to import test module: test_a\nKeyError: 'region'",
        ["KeyError: 'region'"],
    ),
    "the helper's complaint, not its parent's": (
        "gzip: stdin: not in gzip format\ntar: Child returned status 1\n"
        "tar: Error is not recoverable: exiting now",
        ["gzip: stdin: not in gzip format"],
    ),
    "a message, not a bare location": ("/src/a.js:3:1\nquota exhausted", ["quota exhausted"]),
    "any message with a position": ("ledger is off at a.pl line 3.", ["ledger is off"]),
    "a message without the run's own remarks": (
        "panic: send on closed channel [recovered]",
        ["panic: send on closed channel"],
    ),
    "an assertion with its diff": (
        "AssertionError [ERR_ASSERTION]: Expected values to be strictly equal:\n+ 'open'\n- 'paid'",
        ["Expected values to be strictly equal:\n+ 'open'\n- 'paid'"],
    ),
    "another language": (
        "запуск\nОШИБКА: таблица не существует",
        ["ОШИБКА: таблица не существует"],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_picks(case):
    output, expected = CASES[case]
    assert pick_triggers(output) == expected


@pytest.mark.parametrize(
    "output",
    ["", "hello world", "12 passed in 0.3s", "0 errors", "Error\nexit status 1", "\0\udcff"],
)
def test_nothing_is_picked_where_no_failure_is_identified(output):
    assert pick_triggers(output) == []


def test_the_end_of_a_huge_output_is_read():
    assert pick_triggers("building\n" * 500_000 + "KeyError: 'region'") == ["KeyError: 'region'"]


def real_cases():
    text = Path(__file__).with_name("picking_cases.txt").read_text(encoding="utf-8")
    for name, output, line in re.findall(r"(?ms)^=== ([^\n]*)\n(.*?)^--> ?([^\n]*)", text):
        yield pytest.param(output, [line] if line else [], id=name)


@pytest.mark.parametrize(("output", "expected"), list(real_cases()))
def test_picks_the_cause_from_among_a_tools_other_lines(output, expected):
    assert pick_triggers(output) == expected
