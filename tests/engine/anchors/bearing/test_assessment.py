"""Whether a change touches what a note is about, in each language."""

import textwrap

import pytest

from legendary_engine.anchors.bearing.comparison import Comparison
from legendary_engine.anchors.verdicts.judging import check
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.model.memory import Memory
from tests.engine.anchors.judged import bound_in

SEND = """
def send(order, retries=3):
    label = make_label(order)
    if order.express:
        label.mark("priority")
    audit(order.id)
    for parcel in order.parcels:
        if parcel.empty:
            continue
        weigh(parcel)
    amount = str(order.total)
    if order.paid:
        # The processor drops floats without an error.
        gateway.charge(amount, timeout=30)
    else:
        remind(order.customer)
    notify(order.customer)
    return label
"""
CHARGE = "Give `charge` a string"


def finding(place, source, old, new, title=CHARGE, **fields):
    source = textwrap.dedent(source).lstrip("\n")
    assert source.count(old) == 1
    anchor = bound_in(source, place)
    then, today = (Outline(anchor.file, s.encode()) for s in (source, source.replace(old, new)))
    assert not then.syntax or not (then.syntax.has_error or today.syntax.has_error)
    now = check(today, anchor)
    assert now.verdict == "stale"
    memory = Memory("mem-1", "decision", title, anchors=(anchor,), **fields)
    return Comparison(memory, anchor, then, today, anchor, now.lines).finding()


@pytest.mark.parametrize(
    ("old", "new", "bearing", "reason"),
    [
        ('"priority"', '"urgent"', "elsewhere", "at line 13, is intact"),
        ("remind(order.customer)", "raise Unpaid(order)", "elsewhere", "intact"),
        ("    notify(", "    if order.quiet:\n        return label\n    notify(", "elsewhere", ""),
        ("parcel.empty", "parcel.void", "elsewhere", "intact"),
        ("    audit(", "    def key():\n        return 1\n    audit(", "elsewhere", "intact"),
        ("label = make", "label: Label = make", "elsewhere", "intact"),
        ("retries=3", "retries=3, *, dry=False", "elsewhere", "intact"),
        ("def send", "async def send", "elsewhere", "intact"),
        ("timeout=30", "timeout=5", "direct", "has changed, at line 13"),
        ("gateway.charge(amount, timeout=30)", "pass", "direct", "has changed"),
        ("if order.paid", "if not order.paid", "direct", "other conditions"),
        (
            "    if order.paid",
            "    if order.free:\n        pass\n    elif order.paid",
            "direct",
            "",
        ),
        (
            "    audit(",
            "    if order.test:\n        return None\n    audit(",
            "direct",
            "early exit",
        ),
        ("            continue", "            return label", "direct", "early exit at line 8"),
        ("str(order.total)", "float(order.total)", "direct", "a value that it depends on"),
        ("    if order.paid", "    amount = float(amount)\n    if order.paid", "direct", "a value"),
        ("    return label", "    gateway.charge(1.5)\n    return label", "direct", "same subject"),
        ("def send", "@cached\ndef send", "unknown", "decorator"),
    ],
)
def test_a_change_is_weighed_against_the_focus(old, new, bearing, reason):
    found = finding("a.py::send", SEND, old, new)
    assert (found.bearing, reason in found.reason) == (bearing, True), found.reason


def test_a_change_of_order_is_direct():
    source = SEND.replace("    notify(", "    release()\n    notify(")
    paid = source[source.index("    if order.paid") : source.index("    release")]
    moved = finding("a.py::send", source, f"{paid}    release()\n", f"    release()\n{paid}")
    assert moved.bearing == "direct"
    first = "`make_label` has to come first"
    assert (
        "no longer first"
        in finding("a.py::send", SEND, "    label =", "    log()\n    label =", first).reason
    )


@pytest.mark.parametrize(
    ("title", "bearing"),
    [
        ("The processor drops floats", "elsewhere"),
        ("The timeout is 30 s", "elsewhere"),
        ("Не передавайте в `charge` число", "elsewhere"),
        ("Ask Dana before touching this", "unknown"),
        ("`send` is delicate", "unknown"),
        ("Der Betrag muss als Text übergeben werden, sonst ist das Total falsch", "unknown"),
        ("金额必须以字符串形式发送", "unknown"),
    ],
)
def test_a_note_must_point_at_something_to_be_elsewhere(title, bearing):
    assert finding("a.py::send", SEND, '"priority"', '"urgent"', title).bearing == bearing


def test_each_claim_of_a_note_has_a_statement():
    both = f"{CHARGE}, allow retries, and audit every order"
    assert finding("a.py::send", SEND, "retries=3", "retries=0", both).bearing == "direct"
    assert finding("a.py::send", SEND, "audit(order.id)", "audit(0)", both).bearing == "direct"


def test_chosen_lines_outrank_the_text_and_count_with_their_types():
    chosen = {"focus": ("label = make_label(order)",)}
    assert finding("a.py::send", SEND, "30", "5", **chosen).bearing == "elsewhere"
    assert finding("a.py::send", SEND, "label =", "label: L =", **chosen).bearing == "direct"


def test_a_captured_fix_is_about_its_own_lines():
    body = "`pytest -k label` passed after a change to a.py:\n\n"
    body += "    - = order.total\n    + = str(order.total)"
    fix = {"title": "LabelError: priority", "body": body}
    assert finding("a.py::send", SEND, '"priority"', '"urgent"', **fix).bearing == "elsewhere"
    assert finding("a.py::send", SEND, "str(", "repr(", **fix).bearing == "direct"


@pytest.mark.parametrize("place", ["a.py", "a.py:4-14", "a.py::Post"])
def test_files_ranges_and_classes_are_weighed_too(place):
    source = "class Post:" + textwrap.indent(SEND, "    ")
    assert finding(place, source, '"priority"', '"urgent"').bearing == "elsewhere"
    assert finding(place, source, "order.paid", "order.due").bearing == "direct"


def test_a_single_value_that_the_note_names_is_direct():
    assert (
        finding("a.yaml::pool_size", "pool_size: 5", "5", "8", "Mind the pool").bearing == "direct"
    )


def test_code_that_no_grammar_reads_is_never_elsewhere():
    source = "FROM python\nRUN pip install --no-cache-dir shop\nCMD serve\n"
    title = "Keep `--no-cache-dir`"
    assert finding("Dockerfile", source, "serve", "run", title).bearing == "unknown"
    assert finding("Dockerfile", source, " shop", " cart", title).bearing == "direct"


BRACES = """{top}{{
  label(1){end}
  audit(2){end}
  weigh(3){end}
  if (paid) {{
    charge(30){end}
  }} else {{
    remind(4){end}
  }}
  notify(5){end}
}}
{bottom}"""
EXIT = "if (test) { return%s }\n  "
PROGRAMS = {
    **{
        place: (BRACES.format(top=top, end=end, bottom=bottom), EXIT % end)
        for place, top, end, bottom in [
            ("a.js::send", "function send() ", ";", ""),
            ("a.ts::send", "export const send = async (): Promise<void> => ", ";", ""),
            ("a.tsx::send", "function send(): void ", ";", ""),
            ("a.go::send", "package a\nfunc send() ", "", ""),
            ("a.rs::send", "fn send() ", ";", ""),
            ("A.java::A.send", "class A {\n@Override void send() ", ";", "}"),
            ("a.kt::send", "fun send() ", "", ""),
            ("a.c::send", "void send(void) ", ";", ""),
            ("a.cpp::A.send", "void A::send() ", ";", ""),
            ("a.cs::A.send", "class A {\nvoid send() ", ";", "}"),
            ("a.php::send", "<?php\nfunction send() ", ";", ""),
            ("a.swift::send", "func send() ", "", ""),
            ("a.scala::send", "def send(): Unit = ", "", ""),
        ]
    },
    "a.rb::send": (
        "def send\n  label(1)\n  audit(2)\n  weigh(3)\n  if paid\n    charge(30)\n  else\n"
        "    remind(4)\n  end\n  notify(5)\nend\n",
        "return if test\n  ",
    ),
    "a.sh::send": (
        "send() {\n  label 1\n  audit 2\n  weigh 3\n  if paid; then\n    charge 30\n  else\n"
        "    remind 4\n  fi\n  notify 5\n}\n",
        "[ -f test ] || return\n  ",
    ),
}


@pytest.mark.parametrize("place", PROGRAMS)
def test_every_language_has_statements_conditions_and_exits(place):
    source, exit_ = PROGRAMS[place]
    branches = source[source.index("charge") : source.index("remind") + len("remind")]
    changes = {
        ("audit", "record"): "elsewhere",
        ("remind", "nag"): "elsewhere",
        ("notify", f"{exit_}notify"): "elsewhere",
        ("30", "31"): "direct",
        ("paid", "due"): "direct",
        ("audit", f"{exit_}audit"): "direct",
        (branches, "remind" + branches[6:-6].replace("30", "4") + "charge"): "direct",
    }
    assert {change: finding(place, source, *change).bearing for change in changes} == changes


CASES = {
    "a.py::f": "def f(k):\n a()\n match k:\n  case 1:\n   remind()\n  case 2:\n   charge()\n",
    "a.go::f": "package a\nfunc f() {\na()\nswitch k {\ncase 1:\nremind()\ncase 2:\ncharge()\n}\n}",
    "a.js::f": "function f() {a(); switch (k) {\ncase 1:\nremind(); break;\ncase 2:\ncharge();\n}}",
    "a.c::f": "void f() {a(); switch (k) {\ncase 1:\nremind(); break;\ncase 2:\ncharge();\n}}",
    "a.rs::f": "fn f() {a(); match k {\n1 => remind(),\n2 => { charge(); }\n}}",
    "a.kt::f": "fun f() {\na()\nwhen (k) {\n1 -> remind()\n2 -> charge()\n}\n}",
    "a.rb::f": "def f\na()\ncase k\nwhen 1\nremind()\nwhen 2\ncharge()\nend\nend",
    "a.swift::f": "func f() {\na()\nswitch k {\ncase 1:\nremind()\ncase 2:\ncharge()\n}\n}",
}


@pytest.mark.parametrize("place", CASES)
def test_a_case_depends_on_its_own_label_alone(place):
    changes = {("remind", "nag"): "elsewhere", ("1", "3"): "elsewhere", ("2", "3"): "direct"}
    assert {change: finding(place, CASES[place], *change).bearing for change in changes} == changes


def test_falling_through_and_the_preprocessor_are_conditions():
    source = CASES["a.c::f"]
    assert finding("a.c::f", source, " break;", "").bearing == "direct"
    assert finding("a.c::f", source, "case 2:", "case 3:\ncase 2:").bearing == "direct"
    assert (
        finding("a.c::f", source, "charge();", "#ifdef X\ncharge();\n#endif").bearing != "elsewhere"
    )


@pytest.mark.parametrize(
    ("place", "source"),
    [
        ("a.yaml::shop", "shop:\n  name: x\n  port: 1\n  paid:\n    charge: 30\n  remind: 4\n"),
        ("a.json", '{"name": "x",\n"port": 1,\n"paid": {\n"charge": 30},\n"remind": 4}'),
        ("a.toml", 'name = "x"\nport = 1\nremind = 4\n[paid]\ncharge = 30\n'),
        ("a.md", "Intro.\n\nAlso remind them.\n\n## When paid\n\nThen charge 30 cents.\n"),
    ],
)
def test_data_and_prose_have_entries_under_headings(place, source):
    changes = {("remind", "nag"): "elsewhere", ("30", "31"): "direct", ("paid", "due"): "direct"}
    assert {change: finding(place, source, *change).bearing for change in changes} == changes
