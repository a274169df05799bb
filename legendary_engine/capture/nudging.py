"""The passing command's part: write the draft, and tell the agent once."""

from __future__ import annotations

import time
from functools import partial
from typing import TYPE_CHECKING

from legendary_engine.capture.lessons import lesson_of
from legendary_engine.delivery import log

if TYPE_CHECKING:
    from legendary_engine.base.layout import Layout
    from legendary_engine.capture.detector import Struggle
    from legendary_engine.model.events import Event

_INDEXING_SECONDS = 1.0
_INDEX_PATIENCE_SECONDS = 0.2


def draft_and_nudge(layout: Layout, event: Event, struggle: Struggle) -> str:
    """Raises OSError."""
    lesson = lesson_of(struggle)
    if lesson.noise:
        return ""
    from legendary_engine.capture import drafting, places, wording
    from legendary_engine.delivery.shelf import Shelf
    from legendary_engine.index.catalogue import Catalogue
    from legendary_engine.index.checker import Checker

    catalogue = Catalogue(layout, _INDEX_PATIENCE_SECONDS, time.monotonic() + _INDEXING_SECONDS)
    shelf = Shelf(catalogue, Checker(layout, catalogue.database, parallel=False))
    try:
        locate = partial(places.in_work_tree, layout)
        filing = drafting.file_lesson(shelf, lesson, event, struggle.time, locate)
    finally:
        catalogue.database.close()
    if not (filing.draft and filing.is_news):
        return ""
    text = wording.nudge(filing.draft)
    row = {"channel": "capture", "memory": filing.draft.id, "cue": lesson.triggers[0]}
    log.record(layout, event, [{**row, "chars": len(text)}])
    return text
