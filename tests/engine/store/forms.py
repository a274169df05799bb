"""One memory, saved in each of the ways that people and their editors save it."""

import codecs
import textwrap

CLEAN = """\
---
id: mem-0000beef
type: episode
title: 'Café totals: see issue #12 first'
created: '2026-03-24T00:00:00Z'
source: human
owner: billing  # a key of the team's own
status: active
anchors:
- file: src/cart.py
  symbol: Cart.add
  commit: '0123456'
# the words that we search by
tags:
- money
- rounding
triggers:
- 'KeyError: no sku #7 in stock'
---
Round once, naïvely.

    indented code
"""
HEAD, _, BODY = CLEAN.rpartition("---\n")
ANCHOR = "- file: src/cart.py\n  symbol: Cart.add\n  commit: '0123456'\n"
TAGS = "tags:\n- money\n- rounding\n"
TRIGGERS = "triggers:\n- 'KeyError: no sku #7 in stock'\n"
CREATED = "'2026-03-24T00:00:00Z'"


def typed(*replacements):
    text = CLEAN
    for old, new in zip(replacements[::2], replacements[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text.encode()


FORMS = {
    "clean": typed(),
    "utf-8 bom": CLEAN.encode("utf-8-sig"),
    "two boms": ("\ufeff" + CLEAN).encode("utf-8-sig"),
    "utf-16": codecs.BOM_UTF16_LE + CLEAN.replace("\n", "\r\n").encode("utf-16-le"),
    "utf-16 big-endian": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "utf-16 with no bom": CLEAN.encode("utf-16-le"),
    "windows-1252": CLEAN.encode("cp1252"),
    "crlf": typed("\n", "\r\n"),
    "cr": typed("\n", "\r"),
    "mixed line ends": typed("human\n", "human\r\n", "- money\n", "- money\r\n"),
    "no last newline": CLEAN.rstrip().encode(),
    "blank lines first": ("\n  \n\n" + CLEAN).encode(),
    "blank lines within": typed("anchors:", "\nanchors:\n", "triggers:", "\n\ntriggers:"),
    "trailing spaces": (HEAD.replace("\n", "  \n") + "--- \n" + BODY).encode(),
    "all indented": (textwrap.indent(HEAD + "---\n", "  ") + BODY).encode(),
    "dots as the fence": (HEAD + "...\n" + BODY).encode(),
    "keys in capitals": typed("title:", "Title:", "anchors:", "ANCHORS:", "file:", "File:"),
    "values in capitals": typed("episode", "Episode", "active", "ACTIVE", "human", "Human"),
    "id in capitals": typed("mem-0000beef", "MEM-0000BEEF"),
    "singular keys": typed("tags:", "tag:", "anchors:", "anchor:", "triggers:", "trigger:"),
    "unquoted title": typed("'Café", "Café", "first'", "first"),
    "unquoted trigger": typed("'KeyError", "KeyError", "stock'", "stock"),
    "title and comment": typed("'Café", "Café", "first'", "first  # the team's wording"),
    "wrapped title": typed("'Café totals: see", "Café totals:\n  see", "first'", "first"),
    "folded title": typed("'Café totals: see", ">-\n  Café totals:\n  see", "first'", "first"),
    "one trigger": typed(TRIGGERS, "triggers: KeyError: no sku #7 in stock\n"),
    "triggers in brackets": typed(TRIGGERS, 'triggers: ["KeyError: no sku #7 in stock"]\n'),
    "tags with commas": typed(TAGS, "tags: money, rounding  # ours\n"),
    "tags with semicolons": typed(TAGS, "tags: money; rounding;\n"),
    "tags with spaces": typed(TAGS, "tags: money rounding\n"),
    "tags in brackets": typed(TAGS, "tags: [\n  money,  # cents\n  rounding\n]\n"),
    "comment after a key": typed("tags:", "tags: #ours", "triggers:", "triggers: # ours"),
    "indented lists": typed(
        "\n- ", "\n    - ", "\n  symbol", "\n      symbol", "  comm", "      comm"
    ),
    "tabs": typed("  symbol: ", "\tsymbol:\t", "  commit", "\tcommit", "type: ", "type:\t"),
    "no-break spaces": typed("  symbol: ", "\xa0\xa0symbol:\xa0", "- money", "-\xa0money"),
    "date alone": typed(CREATED, "2026-03-24"),
    "date with a zone": typed(CREATED, "2026-03-24 02:00:00+02:00"),
    "date in words": typed(CREATED, "March 24, 2026"),
    "date with dots": typed(CREATED, "24.03.2026"),
    "date with slashes": typed(CREATED, "3/24/2026"),
    "date in chinese": typed(CREATED, "2026年3月24日"),
    "no space after a key": typed("type: ", "type:", "status: ", "Status:"),
    "date of git": typed(CREATED, "Tue Mar 24 00:00:00 2026 +0000"),
    "date in seconds": typed(CREATED, "1774310400"),
    "all-digit commit": typed("'0123456'", "0123456"),
    "backslashes": typed("src/cart.py", ".\\src\\cart.py"),
    "backslashes in quotes": typed("src/cart.py", '"src\\cart.py"'),
    "dot slash": typed("src/cart.py", "./src/cart.py"),
    "path for file": typed("- file:", "- note: ours\n  path:"),
    "file and symbol": typed("py\n  symbol: Cart.add", "py::Cart.add  # ours\n  note: ours"),
    "anchor in braces": typed(
        ANCHOR, "- {file: src/cart.py, note: ours, symbol: Cart.add, commit: 0123456}\n"
    ),
    "anchors in brackets": typed(
        "\n" + ANCHOR, " [{file: src/cart.py, note: ours, symbol: Cart.add, commit: 0123456}]\n"
    ),
    "one anchor": typed("- file:", "  note: ours\n  file:"),
    "json": (
        '---\n{"id": "mem-0000beef", "type": "episode", "owner": "billing",\n'
        ' "title": "Caf\\u00e9 totals: see issue #12 first", "created": "2026-03-24",\n'
        ' "anchors": [{"file": "src/cart.py", "symbol": "Cart.add", "commit": "0123456"}],\n'
        ' "tags": ["money", "rounding"], "triggers": ["KeyError: no sku #7 in stock"],\n'
        ' "source": "human"}\n---\n' + BODY
    ).encode(),
}
