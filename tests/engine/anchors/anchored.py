"""A repository with the engine's anchoring, history and following opened on it."""

import shutil

from legendary_engine.anchors.binding import Binder
from legendary_engine.anchors.history.anchor_history import AnchorHistory
from legendary_engine.anchors.moves.move_finder import MoveFinder
from legendary_engine.anchors.sources import read_source
from legendary_engine.anchors.verdicts.judging import judge
from legendary_engine.anchors.verdicts.missing_files import judge_without_content
from legendary_engine.base import git
from legendary_engine.model.anchor_syntax import parse_anchor

TOTAL = """\
    def total(self):
        subtotal = sum(item.price * item.count for item in self.items)
        if self.coupon:
            subtotal -= self.coupon.discount(subtotal)
        return round(subtotal, 2)
"""

CART = f"""\
class Cart:
    def __init__(self):
        self.items = []

{TOTAL}
    def add(self, item):
        self.items.append(item)
        self.audit.record("added", item.sku)
"""


class Anchored:
    def __init__(self, repo):
        self.repo = repo
        self.binder = Binder(repo.layout)
        self.history = AnchorHistory(repo.layout, self.binder)
        self.follower = MoveFinder(repo.layout, self.history)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.history.close()

    def anchor(self, typed):
        excerpt = self.binder.bind(parse_anchor(typed))
        self.history.keep(excerpt)
        return excerpt.anchor.replace(commit=git.head_commit(str(self.repo.path)))

    def check(self, anchor):
        data = read_source(self.repo.layout, anchor.file)
        if data is None:
            return judge_without_content(self.repo.layout, anchor)
        return judge(anchor.file, data, [anchor])[0]

    def change(self, anchor, target=None):
        return self.history.change(self.check(anchor), target)

    def follow(self, anchor):
        assert self.check(anchor).in_doubt
        return self.follower.candidates([anchor])[0]

    def snapshots(self):
        return list((self.repo.path / ".legendary/local/snapshots").iterdir())

    def forget_snapshots(self):
        shutil.rmtree(self.repo.path / ".legendary/local")
