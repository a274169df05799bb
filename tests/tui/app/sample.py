"""A small repository with memories in every state. Its ids, dates and commits never vary."""

import os
from unittest import mock

from legendary_engine.model.anchor_syntax import parse_anchor
from legendary_engine.model.memory import Memory
from legendary_engine.store.writing import new_file
from legendary_engine.workspace import Workspace

CART = """
def line_total(price, quantity):
    return round(price * quantity, 2)


def discount(total, code):
    if code == "WELCOME":
        return total * 0.9
    return total


def shipping(weight):
    return 5 if weight < 30 else 12


def tax(total, region):
    return total * RATES[region]
"""
SLUG = """
def slugify(title):
    words = [word.lower() for word in title.split() if word.isalnum()]
    return "-".join(words[:8])
"""
RETRY = """
def retry(call, attempts=3):
    for attempt in range(attempts):
        try:
            return call()
        except TimeoutError:
            sleep(2**attempt)
    raise GaveUp(call)
"""
PURGE = """
def purge(cache):
    cache.connection.execute("DELETE FROM pages WHERE expired")
    cache.connection.commit()
"""
PLACE_ORDER = """
def place_order(order, cashier):
    audit_trail(cashier)
    freeze_basket(order)
{steps}    hold_stock(order, "for 900")
    send_receipt(order, html=False)
"""
LOCKED = "sqlite3.OperationalError: database is locked"


def write_memory(repo, memory_id, title, *anchors, kind="decision", **fields):
    """Anchored to the code as it is now, and leaving nothing to undo."""
    with Workspace(repo.path) as workspace:
        excerpts = [workspace.codebase.binder.bind(parse_anchor(place)) for place in anchors]
        bound = tuple(workspace.codebase.anchored(excerpts))
    fields = {"created": "2026-03-02T09:14:00Z", "body": f"Because of {memory_id}.", **fields}
    memory = Memory(memory_id, kind, title, anchors=bound, **fields)
    repo.write(f".legendary/memories/{memory_id}.md", new_file(memory))


def build_sample(repo):
    repo.write(".gitignore", "build/\n*.log\n")
    repo.write("cart.py", CART)
    repo.write("text.py", SLUG)
    repo.write("net.py", RETRY)
    repo.write("purge.py", PURGE)
    repo.write("db.py", "def connect(path):\n    return sqlite3.connect(path, timeout=30)\n")
    _commit(repo, "Open the shop", "2026-03-01T10:00:00Z")

    body = "Invoices show each line, so **round** in `line_total`.\n\n- never on the sum"
    write_memory(repo, "mem-total", "Totals are rounded per line", "cart.py::line_total", body=body)
    fields = {"tags": ("promo",), "body": "Because a total falls to 0.9 of itself only once."}
    write_memory(repo, "mem-code", "Welcome codes never stack", "cart.py::discount", **fields)
    body = "Its limit is a weight of 30."
    write_memory(repo, "mem-heavy", "Carrier drops heavy parcels", "cart.py::shipping", body=body)
    write_memory(repo, "mem-tax", "Tax follows the buyer's region", "cart.py::tax", pinned=True)
    write_memory(repo, "mem-slug", "Slugs keep eight words", "text.py::slugify")
    write_memory(repo, "mem-retry", "Back off between attempts", "net.py::retry")
    write_memory(repo, "mem-purge", "Purging must commit at once", "purge.py::purge")
    write_memory(
        *(repo, "mem-locked", "Two writers lock the database", "db.py::connect"),
        kind="episode",
        triggers=(LOCKED,),
        tags=("sqlite",),
        body="Open one connection per process. A longer timeout only hides the deadlock.",
    )
    write_memory(repo, "mem-friday", "No releases on a Friday", created="2026-03-05T08:00:00Z")
    write_memory(repo, "mem-old", "Prices are floats", status="deprecated", deprecated_reason="No")
    _commit(repo, "Record what we know", "2026-03-02T10:00:00Z")

    repo.edit("cart.py", "round(price * quantity, 2)", "round(price * quantity, 4)")
    repo.edit("cart.py", "total * 0.9", "total * 0.85")
    repo.edit("cart.py", "weight < 30", "weight <= LIMIT")
    repo.write("text.py", "WIDTH = 80\n")
    repo.write("urls.py", SLUG)
    repo.write("net.py", "TIMEOUT = 5\n")
    repo.write("http.py", RETRY.replace("2**attempt", "3**attempt"))
    repo.write(
        "queue.py", RETRY.replace("attempts=3", "attempts=9").replace("TimeoutError", "Busy")
    )
    (repo.path / "purge.py").unlink()
    _commit(repo, "Reprice, and split the helpers", "2026-03-09T10:00:00Z")


def add_long_function(repo):
    """Adds four memories on one function, whose change touches what two of them are about."""
    steps = "".join(f"    step_{number}(order)\n" for number in range(24))
    repo.write("orders.py", PLACE_ORDER.format(steps=steps))
    for memory_id, title, body in [
        ("mem-audit", "Audit before anything", "`audit_trail` must see the `cashier`."),
        ("mem-basket", "Freeze the basket", "Call `freeze_basket`, or prices drift."),
        ("mem-hold", "Hold stock for 900 seconds", "The `hold_stock` call must outlast a payment."),
        (
            "mem-receipt",
            "Send receipts as plain text",
            "`send_receipt` with html is taken for spam.",
        ),
    ]:
        write_memory(repo, memory_id, title, "orders.py::place_order", body=body)
    _commit(repo, "Place orders", "2026-03-10T10:00:00Z")
    repo.edit("orders.py", steps, steps.replace("3(order)", "3(order, rush)"))
    repo.edit("orders.py", "for 900", "for 60")
    repo.edit("orders.py", "html=False", "html=True")
    _commit(repo, "Rework the steps", "2026-03-11T10:00:00Z")


def _commit(repo, message, date):
    with mock.patch.dict(os.environ, GIT_AUTHOR_DATE=date, GIT_COMMITTER_DATE=date):
        repo.commit(message)
