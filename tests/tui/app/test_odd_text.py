"""Whatever a memory, a path or a paste holds is shown as text, and breaks no layout."""

import pytest
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from legendary_engine.model.memory import Anchor, Change, Excerpt
from legendary_tui.app.rendering.code_diff import CodeDiff, wrapped
from legendary_tui.app.rendering.memory_text import MarkdownBody
from tests.tui.app.driving import opened
from tests.tui.app.sample import write_memory

pytestmark = pytest.mark.anyio

ODD = "[/b][@click=app.quit] \x1b[31m\x9b\x07\u202e 漢字 🙂"


def assert_sound(ui, width):
    lines = ui.text.split("\n")
    assert {cell_len(line) for line in lines} == {width}
    assert all(line.isprintable() for line in lines), ui.text
    assert "[/b]" in ui.text


async def test_odd_text_is_shown_as_text_on_every_screen(repo):
    file, size = "[/b]漢.py", (80, 24)
    repo.write(file, f"def f():\n    return {ODD * 300!r}\n")
    repo.git("switch", "-q", "-c", "漢/b]")
    repo.commit()
    fields = {"body": ODD * 700, "tags": (ODD.strip(),), "source": ODD, "kind": "episode"}
    fields |= {
        "commands": (f"run {ODD.strip()}",),
        "avoid": (ODD.strip(),),
        "confirmed_reason": ODD,
    }
    for name in ("mem-a", "mem-b"):
        write_memory(repo, name, ODD * 30, f"{file}::f", triggers=(f"KeyError: {ODD}",), **fields)
    repo.write(file, f"def f():\n    return '{ODD * 301}'\n")
    repo.commit(ODD)
    async with opened(repo, size) as ui:
        for keys in [
            "f",
            "p",
            "e",
            "escape F",
            "escape a",
            "escape d",
            "escape D",
            "m",
            "escape escape /",
        ]:
            await ui.press(*keys.split())
            assert_sound(ui, size[0])
        await ui.paste(f"{ODD}\n{ODD}")
        assert_sound(ui, size[0])
        await ui.press("escape", "t")
        await ui.paste(f"KeyError: {ODD}\n")
        ui.app.notify(ODD)
        await ui.settle()
        assert_sound(ui, size[0])


def test_markdown_keeps_angle_brackets_and_makes_no_link_or_control_code():
    body = MarkdownBody(
        "Use List<String> and <*> &#x202e; [here](file:///etc)\n\n<div>\nkept\n</div>"
    )
    segments = list(Console(width=80).render(body))
    text = "".join(segment.text for segment in segments)
    assert "List<String> and <*>" in text
    assert "kept" in text
    assert "\u202e" not in text
    assert not any(segment.style and segment.style.link for segment in segments)


@pytest.mark.parametrize("line", ["    call(one, two) " * 9, "漢" * 99, "x" * 99, " " * 70 + "y"])
def test_a_wrapped_line_of_code_loses_nothing(line):
    parts = [part.plain for part in wrapped(Text(line), 21)]
    assert max(map(cell_len, parts)) <= 21
    assert "".join(parts).replace(" ", "") == line.replace(" ", "")


def test_a_diff_marks_the_words_that_changed_and_no_others():
    old, new = "total = add(price, tax)\n", "total = add(\n    price, fee\n)\n"
    diff = CodeDiff(Change(Excerpt(old, 1, Anchor("a.py")), Excerpt(new, 1, Anchor("a.py"))))
    marked = [
        (span.style, row.text.plain[span.start : span.end])
        for row in diff.rows
        for span in row.text.spans
        if str(span.style).endswith(".word")
    ]
    assert marked == [("removed.word", "tax"), ("added.word", "fee")]
