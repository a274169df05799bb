"""Turns Textual's SVG into a PNG, which looks the same wherever it is shown."""

from __future__ import annotations

import re
from pathlib import Path

import resvg_py
from fontTools.ttLib import TTFont

_GAP = 16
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


def stacked(svgs: list[str]) -> str:
    """Joins pictures, each below the last."""
    parts, widest, top = [], 0.0, 0.0
    for svg in svgs:
        width, height = map(float, re.findall(r'viewBox="0 0 (\S+) (\S+)"', svg)[0])
        parts.append(svg.replace("<svg ", f'<svg y="{top}" width="{width}" height="{height}" ', 1))
        widest, top = max(widest, width), top + height + _GAP
    opening = f'<svg viewBox="0 0 {widest} {top - _GAP}" xmlns="http://www.w3.org/2000/svg">'
    return f"{opening}{''.join(parts)}</svg>"


def to_png(svg: str, fonts: list[str]) -> bytes:
    svg = re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL).replace("arial", "Fira Code")
    return bytes(resvg_py.svg_to_bytes(svg_string=svg, font_files=fonts, skip_system_fonts=True))
