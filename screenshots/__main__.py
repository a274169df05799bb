"""To add a picture, add a `Scene` to `SCENES`."""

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
from screenshots.raster import prepare_fonts, to_png
from tests.support import Repo
from tests.tui.app.driving import opened

NOW = datetime(2026, 10, 2, 16, 30, tzinfo=UTC)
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
    name: str
    keys: str = ""
    """Separated by spaces."""
    paste: str = ""
    """Pasted after the keys."""
    size: tuple[int, int] = (120, 30)


SCENES = [
    Scene("triage", "j j", size=(130, 32)),
    Scene("orphan", "] j j"),
    Scene("picker", "] j j a", "hold"),
    Scene("tester", "t", FAILURE, size=(130, 34)),
    Scene("form", "j j e"),
    Scene("duplicates", "D"),
    Scene("inbox", "3", size=(140, 30)),
    Scene("activity", "4"),
    Scene("light", "T j j"),
]


async def photograph(scene: Scene, home: Path) -> str:
    """On a demo of its own, so that no scene sees what another did."""
    os.environ["HOME"] = str(home)
    build_demo(home / "src" / "shop")
    async with opened(Repo(home / "src" / "shop", init=False), scene.size) as workbench:
        for key in scene.keys.split():
            await workbench.press(key)
        if scene.paste:
            await workbench.paste(scene.paste)
        return str(workbench.app.export_screenshot(simplify=True))


def main(names: list[str]) -> None:
    for name in ("NO_COLOR", "COLORFGBG", "TEXTUAL_THEME"):
        os.environ.pop(name, None)
    os.environ["TZ"] = "UTC"
    getattr(time, "tzset", lambda: None)()
    clock = mock.patch("time.time", NOW.timestamp)
    with clock, tempfile.TemporaryDirectory() as scratch:
        fonts = prepare_fonts(Path(scratch))
        for scene in SCENES:
            if scene.name in names or not names:
                svg = asyncio.run(photograph(scene, Path(scratch, scene.name)))
                Path(__file__).with_name(f"{scene.name}.png").write_bytes(to_png(svg, fonts))


if __name__ == "__main__":
    main(sys.argv[1:])
