"""The title bar, the status line and the footer of keys, and how keys are declared."""

from __future__ import annotations

import os

from rich.text import Text
from textual.binding import Binding
from textual.keys import format_key
from textual.strip import Strip
from textual.widget import Widget

from legendary_tui.app.rendering.text import clickable, dotted, line, spread, tail
from legendary_tui.app.widgets.drawing import as_line
from legendary_tui.app.widgets.state_access import StateAccess

_KEY_NAMES = {"enter": "enter", "escape": "esc", "space": "space", "tab": "tab"}
_ALWAYS_OFFERED = ("help", "app.quit")


def key(keys: str, action: str, label: str = "", explanation: str = "") -> Binding:
    """Binds keys to an action. `label` is for the footer; `explanation` for help and the palette.

    These keys are handled strictly in order: the next is not looked at until the action of the
    last has returned. So an action that awaits its change is safe to type ahead of.
    """
    return Binding(keys, action, label, show=bool(label), priority=True, tooltip=explanation)


def key_name(name: str) -> str:
    """Spells a key as the footer and the help show it."""
    if "ctrl+" in name:
        return "^" + name.removeprefix("ctrl+")
    return _KEY_NAMES.get(name, format_key(name))


def declared_keys(screen: Widget) -> list[Binding]:
    """Lists a screen's bindings, its own before those that it inherits."""
    declared = (one for owner in type(screen).__mro__ for one in vars(owner).get("BINDINGS", ()))
    return list(dict.fromkeys(one for one in declared if isinstance(one, Binding)))


class Bar(StateAccess, Widget):
    """A widget of one line, which subclasses `draw`."""

    ALLOW_SELECT = False

    def on_mount(self) -> None:
        self.auto_links = False

    def draw(self, width: int) -> Text:
        raise NotImplementedError

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        return as_line(self.app.console, self.draw(width), width, self.rich_style)


class TitleBar(Bar):
    def draw(self, width: int) -> Text:
        pages = Text()
        for number, name in enumerate(self.app.MODES, 1):
            count = f" {self.live.drafts}" if name == "inbox" and self.live.drafts else ""
            page = Text.assemble(
                " ", (str(number), "key"), f" {name.title()}", (count, "stale"), " "
            )
            page.style = "chosen" if name == self.app.current_mode else ""
            pages.append(clickable(page, f"screen.page({name!r})"))
        branch = line(self.live.branch, "tag", 24)
        room = width - pages.cell_len - branch.cell_len - 16
        place = tail(_short_path(self.workspace.root), max(8, room))
        return spread(Text.assemble((" legendary  ", "key"), place, "  ", branch), pages, width)


class StatusBar(Bar):
    _position = ""

    def set_position(self, text: str) -> None:
        """Shows where the cursor is. On the list's border, that would repaint every row."""
        if text != self._position:
            self._position = text
            self.refresh()

    def draw(self, width: int) -> Text:
        live, said = self.live, line(self.shared.status)
        doing = live.long_job or ("polling for changes" if live.polling else "")
        aside = dotted(line(doing, "stale"), self._position) + " "
        is_crowded = said.cell_len + aside.cell_len + 2 > width
        return spread(Text(" ") + said, Text() if is_crowded else aside, width)


class KeyBar(Bar):
    """The footer of keys, whose labels follow the selected row, as Textual's own cannot."""

    _drawn: dict[str, tuple[str, str]] | None = None

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, self._keys_changed)

    def _keys_changed(self, _: object) -> None:
        if self._offers() != self._drawn:
            self.refresh()

    def _offers(self) -> dict[str, tuple[str, str]]:
        """Returns a key and a label for each action on offer."""
        label_for = getattr(self.screen, "label_for", lambda binding: binding.description)
        offers: dict[str, tuple[str, str]] = {}
        for binding in self._in_order():
            if label := label_for(binding):
                offers.setdefault(binding.action, (binding.key, label))
        return offers

    def draw(self, width: int) -> Text:
        self._drawn, hints = self._offers(), {}
        for action, (keys, label) in self._drawn.items():
            hint = Text.assemble(" ", (key_name(keys), "key"), f" {label} ")
            hints[action] = clickable(hint, f"app.simulate_key({keys!r})")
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
