"""Turns Textual's SVG into a PNG, which looks the same wherever it is shown."""

from __future__ import annotations

import re
from pathlib import Path

import resvg_py
from fontTools.ttLib import TTFont

_FONT_FOLDERS = (
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "~/.local/share/fonts",
    "~/Library/Fonts",
)


def prepare_fonts(folder: Path) -> list[str]:
    """Copies of Fira Code without its ligatures, which would pull text off the grid."""
    copies = []
    for name in ("FiraCode-Regular.ttf", "FiraCode-Bold.ttf"):
        found = (path for root in _FONT_FOLDERS for path in Path(root).expanduser().rglob(name))
        if (original := next(found, None)) is None:
            raise SystemExit(f"{name} is not installed; on Debian, it is in fonts-firacode")
        font = TTFont(original)
        del font["GSUB"]
        font.save(folder / name)
        copies.append(str(folder / name))
    return copies


def to_png(svg: str, fonts: list[str]) -> bytes:
    svg = re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL).replace("arial", "Fira Code")
    return bytes(resvg_py.svg_to_bytes(svg_string=svg, font_files=fonts, skip_system_fonts=True))
