"""A real agent's struggle becomes a draft, and then reaches the next conversation."""

import shutil

import pytest

from bench.driver import AGENTS, Edit, Shell

pytestmark = pytest.mark.real_hosts

CHECK = Shell("python3 -B rates.py")
CODES = ('    return int("7,5")', '    return float("7,5")', '    return float("7.5")')
STRUGGLE = (CHECK, Edit("rates.py", *CODES[:2]), CHECK, Edit("rates.py", *CODES[1:]), CHECK)
WHY = "The supplier writes decimals with a comma."


@pytest.mark.parametrize("host", AGENTS)
def test_a_fix_is_drafted_live_and_by_mining_and_then_guards(
    host, shop, play, tmp_path, monkeypatch
):
    """U11"""
    shop.write("rates.py", f"def rate():\n{CODES[0]}\n\n\nprint(rate())\n")
    shop.commit()
    received = play(host, *STRUGGLE, CHECK).received()
    [draft] = shop.json("inbox")
    assert [anchor["symbol"] for anchor in draft["anchors"]] == ["rate"]
    assert received.count(f"legendary accept {draft['id']}") == 1

    monkeypatch.setenv("HOME", str(tmp_path / "agent" / "home"))
    assert shop.json("mine")["drafts"] == []
    assert shop.json("inbox") == [draft]
    shutil.rmtree(shop.path / ".legendary" / "local")
    [mined] = shop.json("mine")["drafts"]
    assert (mined["id"], mined["staleness"], mined["attempts"]) == (draft["id"], "fresh", 2)

    shop.json("accept", draft["id"], "--body", WHY)
    shop.write("other.py", f"def other():\n{CODES[0]}\n\n\nother()\n")
    assert WHY in play(host, Shell("python3 -B other.py")).received()
    assert shop.json("mine", "--all")["drafts"] == []


@pytest.mark.parametrize("host", ["claude", "codex"])
def test_a_cure_that_two_conversations_found_is_told_until_it_is_dismissed(host, shop, play):
    shop.write(".gitignore", "shop_tables.py\n")
    shop.write("generate.py", 'open("shop_tables.py", "w").write("RATE = 7\\n")\n')
    shop.write("rates.py", "from shop_tables import RATE\n\nprint(RATE)\n")
    shop.commit()
    cure = Shell("python3 -B generate.py")

    def told(*steps):
        (shop.path / "shop_tables.py").unlink(missing_ok=True)
        lines = play(host, *steps).received().splitlines()
        return "\n".join(line for line in lines if "not reviewed" in line)

    assert [told(CHECK, cure, CHECK), told(CHECK, cure, CHECK)] == ["", ""]
    assert cure.command in told(CHECK)
    [lesson] = shop.json("inbox")
    shop.json("dismiss", lesson["id"])
    assert told(CHECK) == ""
