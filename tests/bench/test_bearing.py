import json

from bench.bearing import labelled_notes
from bench.harness import Settings
from tests.support import BIN, CART, Repo


def test_notes_are_saved_on_the_old_commit_and_counted_by_label(tmp_path):
    project = Repo(tmp_path / "project")
    project.write("cart.py", CART)
    old = project.commit()
    project.edit("cart.py", "amount, 2", "amount, 3")
    place = {"repo": "a/b", "old": old, "new": project.commit(), "anchor": "cart.py::total"}
    project.clone(tmp_path / "mirror" / "a+b" / "repo", "--bare")
    notes = {"wrong": "Use `round` to 2 places", "no": "Each line has a `quantity`"}
    cases = [
        {**place, "title": title, "body": "", "label": label, "anchor_changed": True}
        for label, title in notes.items()
    ]
    (tmp_path / "notes.json").write_text(json.dumps({"cases": cases}))
    table = labelled_notes.table(Settings(BIN, tmp_path, mirror=tmp_path / "mirror"), tmp_path)
    assert table.rows == [["notes", "1/1 (100.0%)", "0/0", "0/1 (0.0%)", "0/0"]]
