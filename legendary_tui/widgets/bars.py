"""The lines above and below a screen: where we are, what happened, and which keys apply."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, cast

from rich.text import Text
from textual.binding import Binding
from textual.keys import format_key
from textual.strip import Strip
from textual.widget import Widget

from legendary_tui.widgets.drawing import as_line
from legendary_tui.workbench.text import clickable, dotted, line, spread, tail

if TYPE_CHECKING:
    from legendary_tui.app import Workbench

_KEY_NAMES = {"enter": "enter", "escape": "esc", "space": "space", "tab": "tab"}
_ALWAYS_OFFERED = ("help", "app.quit")


def key_name(key: str) -> str:
    return (
        "^" + key.removeprefix("ctrl+") if "ctrl+" in key else _KEY_NAMES.get(key, format_key(key))
    )


def declared_keys(screen: Widget) -> list[Binding]:
    """Its own before those that it inherits."""
    declared = (one for owner in type(screen).__mro__ for one in vars(owner).get("BINDINGS", ()))
    return list(dict.fromkeys(one for one in declared if isinstance(one, Binding)))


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
        width = self.size.width
        return Strip(as_line(self.app.console, self.draw(width), width, self.rich_style), width)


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
    _position = ""

    def set_position(self, text: str) -> None:
        """Where the cursor is. On a list's border, it would have every row painted again."""
        if text != self._position:
            self._position = text
            self.refresh()

    def draw(self, width: int) -> Text:
        live, said = self.workbench.live, line(self.workbench.status)
        doing = live.activity or ("polling for changes" if live.polling else "")
        aside = dotted(line(doing, "stale"), self._position) + " "
        is_crowded = said.cell_len + aside.cell_len + 2 > width
        return spread(Text(" ") + said, Text() if is_crowded else aside, width)


class KeyBar(Bar):
    """Textual's footer mounts a widget for each key, which is too slow to do on every row."""

    _drawn: dict[str, tuple[str, str]] | None = None

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, self._keys_changed)

    def _keys_changed(self, _: object) -> None:
        if self._offers() != self._drawn:
            self.refresh()

    def _offers(self) -> dict[str, tuple[str, str]]:
        """A key and a label, by action."""
        label_for = getattr(self.screen, "label_for", lambda binding: binding.description)
        offers: dict[str, tuple[str, str]] = {}
        for binding in self._in_order():
            if label := label_for(binding):
                offers.setdefault(binding.action, (binding.key, label))
        return offers

    def draw(self, width: int) -> Text:
        self._drawn, hints = self._offers(), {}
        for action, (key, label) in self._drawn.items():
            hint = Text.assemble(" ", (key_name(key), "key"), f" {label} ")
            hints[action] = clickable(hint, f"app.simulate_key({key!r})")
        last = Text().join(hints.pop(action) for action in _ALWAYS_OFFERED if action in hints)
        first = Text()
        for hint in hints.values():
            if first.cell_len + hint.cell_len + last.cell_len < width:
                first.append(hint)
        return spread(first, last, width)

    def _in_order(self) -> list[Binding]:
        declared = list(getattr(self.screen, "FOOTER_ORDER", ()))
        declared += [binding.action for binding in declared_keys(self.screen)]
        active = self.screen.active_bindings.values()
        shown = [one.binding for one in active if one.binding.show and one.enabled]
        return sorted(shown, key=lambda b: declared.index(b.action) if b.action in declared else -1)


def _short_path(root: str) -> str:
    home = os.path.join(os.path.realpath(os.path.expanduser("~")), "")
    return os.path.join("~", root[len(home) :]) if root.startswith(home) else os.path.basename(root)
