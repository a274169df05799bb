"""The tabs that choose one of the activity screen's lists."""

from rich.text import Text

from legendary_tui.app.rendering.activity_rows import ACTIVITY_LISTS
from legendary_tui.app.rendering.text import clickable
from legendary_tui.app.widgets.bars import Bar


class ActivityTabs(Bar):
    def __init__(self) -> None:
        super().__init__()
        self.counts = [0] * len(ACTIVITY_LISTS)
        self.current = 0

    def draw(self, width: int) -> Text:
        tabs = []
        for at, (view, count) in enumerate(zip(ACTIVITY_LISTS, self.counts, strict=True)):
            style = "chosen" if at == self.current else "" if count else "muted"
            name = view.name if width >= 100 else view.short_name
            tabs.append(clickable(Text(f" {name} {count:,} ", style), f"screen.view({at})"))
        return Text(" ").join(tabs)
