"""To add a picture, add its scenes to `PICTURES`."""

from __future__ import annotations

import asyncio
import os
import sys
import tempfile
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from unittest import mock

from legendary_tui.demo import build_demo
from screenshots.raster import prepare_fonts, stacked, to_png
from tests.support import Repo
from tests.tui.app.driving import opened

NOW = datetime(2026, 10, 2, 16, 30, tzinfo=UTC)
LABELS = "Carrier API"
RESET = "./manage reset --all && pytest tests/stock"
PROMPT = "Customers can double tap the pay button while an order is in flight. Why?"
CODE = "const body = new FormData(form);\nconsole.log(body);"
FAILURE = """\
$ pytest -q tests/test_labels.py
F                                        [100%]
________________ test_pallet ________________
    def test_pallet(client):
>       client.create(Parcel(weight=42))
shipping/labels.py:31: in create
    raise LabelMissing(parcel.id)
E   LabelMissing: no label for parcel 90417
E   CarrierError: ADDRESS_INVALID field=country
1 failed in 0.21s
"""


@dataclass(frozen=True)
class Scene:
    keys: str = ""
    """Separated by spaces."""
    paste: str = ""
    """Pasted after the keys."""
    size: tuple[int, int] = (120, 30)
    title: str = "legendary"
    row: str = ""
    """Words of the row that is clicked first."""


PICTURES = {
    "overview": [
        Scene("t ctrl+r", RESET, (124, 19), "Agents are told before the mistake"),
        Scene(row=LABELS, size=(124, 29), title="You are told when a note has gone out of date"),
    ],
    "triage": [Scene(row=LABELS, size=(130, 34))],
    "narrow": [Scene(size=(80, 24))],
    "focus": [Scene("F", row=LABELS, size=(110, 26))],
    "orphan": [Scene("] j j")],
    "picker": [Scene("] j j a", "expired")],
    "tester": [Scene("t", FAILURE, size=(130, 34))],
    "tester-modes": [
        Scene("t ctrl+r", f"echo ./manage load-test; {RESET}", (124, 24)),
        Scene("t ctrl+r ctrl+r", PROMPT, (124, 16)),
        Scene(
            f"t ctrl+r ctrl+r ctrl+r tab {' '.join('web/checkout.ts')} shift+tab", CODE, (124, 26)
        ),
    ],
    "form": [Scene("e", row=LABELS, size=(150, 32))],
    "duplicates": [Scene("D")],
    "inbox": [Scene("3", size=(140, 30))],
    "activity": [Scene("4")],
    "light": [Scene("T", row=LABELS)],
}
"""A picture of several scenes shows them one above the other."""


async def photograph(scene: Scene, home: Path) -> str:
    """On a demo of its own, so that no scene sees what another did."""
    os.environ["HOME"] = str(home)
    build_demo(home / "src" / "shop")
    async with opened(Repo(home / "src" / "shop", init=False), scene.size) as workbench:
        if scene.row:
            await workbench.click(scene.row)
        for key in scene.keys.split():
            await workbench.press(key)
        if scene.paste:
            await workbench.paste(scene.paste)
        return str(workbench.app.export_screenshot(title=scene.title, simplify=True))


def main(names: list[str]) -> None:
    for name in ("NO_COLOR", "COLORFGBG", "TEXTUAL_THEME"):
        os.environ.pop(name, None)
    os.environ["TZ"] = "UTC"
    getattr(time, "tzset", lambda: None)()
    clock = mock.patch("time.time", NOW.timestamp)
    with clock, tempfile.TemporaryDirectory() as scratch:
        fonts = prepare_fonts(Path(scratch))
        for name in names or PICTURES:
            svgs = [
                asyncio.run(photograph(scene, Path(scratch, f"{name}-{at}")))
                for at, scene in enumerate(PICTURES[name])
            ]
            Path(__file__).with_name(f"{name}.png").write_bytes(to_png(stacked(svgs), fonts))


if __name__ == "__main__":
    main(sys.argv[1:])
