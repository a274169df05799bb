"""Whether anchored code is still what it was. Importing this loads no parser."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from legendary_engine.base.layout import Layout
    from legendary_engine.model.memory import Anchor, AnchorCheck


def judge(file: str, data: bytes, anchors: Iterable[Anchor]) -> list[AnchorCheck]:
    """A check for each anchor on one file. Depends on nothing but its arguments."""
    from legendary_engine.anchors.verdicts.judging import check_all

    return check_all(file, data, list(anchors))


def judge_without_content(layout: Layout, anchor: Anchor) -> AnchorCheck:
    """For an anchor whose file `read_source` did not give."""
    from legendary_engine.anchors.verdicts.missing_files import explain

    return explain(layout, anchor)
