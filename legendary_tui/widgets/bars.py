"""The lines above and below a screen: where we are, what happened, and which keys apply."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, cast

from rich.text import Text
from textual.binding import Binding
from textual.keys import format_key
from textual.strip import Strip
from textual.widget import Widget

from legendary_tui.widgets.drawing import as_strip
from legendary_tui.workbench.text import clickable, line, spread, tail

if TYPE_CHECKING:
    from legendary_tui.app import Workbench

_KEY_NAMES = {"enter": "enter", "escape": "esc", "space": "space", "tab": "tab"}
_ALWAYS_OFFERED = ("help", "app.quit")


def key_name(key: str) -> str:
    return (
        "^" + key.removeprefix("ctrl+") if "ctrl+" in key else _KEY_NAMES.get(key, format_key(key))
    )


class Bar(Widget):
    """One line, drawn from the state of the workbench."""

    ALLOW_SELECT = False

    def on_mount(self) -> None:
        self.auto_links = False

    @property
    def workbench(self) -> Workbench:
        return cast("Workbench", self.app)

    def draw(self, width: int) -> Text:
        raise NotImplementedError

    def render_line(self, y: int) -> Strip:
        return as_strip(self, self.draw(self.size.width), self.size.width)


class TitleBar(Bar):
    def draw(self, width: int) -> Text:
        app, pages = self.workbench, Text()
        for number, name in enumerate(app.pages, 1):
            count = f" {app.live.drafts}" if name == "inbox" and app.live.drafts else ""
            page = Text.assemble(
                " ", (str(number), "key"), f" {name.title()}", (count, "stale"), " "
            )
            page.style = "chosen" if name == app.current_mode else ""
            pages.append(clickable(page, f"screen.page({name!r})"))
        branch = line(app.live.branch, "tag", 24)
        room = width - pages.cell_len - branch.cell_len - 16
        place = tail(_short_path(app.workspace.root), max(8, room))
        return spread(Text.assemble((" legendary  ", "key"), place, "  ", branch), pages, width)


class StatusBar(Bar):
    def draw(self, width: int) -> Text:
        live = self.workbench.live
        aside = live.activity or ("polling for changes" if live.polling else "")
        said = Text(" ") + line(self.workbench.status)
        return spread(said, Text(f"{aside} " if aside else "", "stale"), width)


class KeyBar(Bar):
    """Textual's footer mounts a widget for each key, which is too slow to do on every row."""

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def draw(self, width: int) -> Text:
        label_for = getattr(self.screen, "label_for", lambda binding: binding.description)
        hints: dict[str, Text] = {}
        for binding in self._in_order():
            if binding.action not in hints and (label := label_for(binding)):
                hint = Text.assemble(" ", (key_name(binding.key), "key"), f" {label} ")
                hints[binding.action] = clickable(hint, f"app.simulate_key({binding.key!r})")
        last = Text().join(hints.pop(action) for action in _ALWAYS_OFFERED if action in hints)
        first = Text()
        for hint in hints.values():
            if first.cell_len + hint.cell_len + last.cell_len < width:
                first.append(hint)
        return spread(first, last, width)

    def _in_order(self) -> list[Binding]:
        """The screen's own keys come before those that it inherits."""
        declared = list(getattr(self.screen, "FOOTER_ORDER", ()))
        declared += [
            binding.action
            for owner in type(self.screen).__mro__
            for binding in vars(owner).get("BINDINGS", ())
            if isinstance(binding, Binding)
        ]
        active = self.screen.active_bindings.values()
        shown = [one.binding for one in active if one.binding.show and one.enabled]
        return sorted(shown, key=lambda b: declared.index(b.action) if b.action in declared else -1)


def _short_path(root: str) -> str:
    home = os.path.join(os.path.realpath(os.path.expanduser("~")), "")
    return os.path.join("~", root[len(home) :]) if root.startswith(home) else os.path.basename(root)
