import json

import pytest

from legendary_engine.triggers.extract import pick_triggers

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
