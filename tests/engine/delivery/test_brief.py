"""What an agent is told when it starts, and how procedures are disclosed."""

from dataclasses import replace

from bench.payloads import Agent

STEPS = "Migrate first.\n\n1. Tag the commit.\n2. Deploy."


def test_with_no_pins_or_procedures_it_is_one_line(shop, agent):
    [line] = shop.told(agent.start()).splitlines()
    assert "`remember`" in line


def test_it_holds_pins_with_verdicts_and_only_the_titles_of_procedures(shop, agent):
    pin = shop.remember("Money is Decimal", "cart.py::total", body="Never float.", pinned=True)
    procedure = shop.remember("Release", type="procedure", body=STEPS)
    told = shop.told(agent.start())
    assert f"{pin.id} (verified against current code): Money is Decimal\n  Never float." in told
    assert f"- {procedure.id}: Release\n" in told
    assert "Migrate" not in told
    assert shop.json("brief")["context"] == told


def test_it_is_the_same_for_every_agent_and_comes_again_only_after_compaction(shop, agent):
    for number in range(5):
        shop.remember(f"Pin {number}", body=str(number), pinned=True)
    first = shop.told(agent.start())
    shop.json("reindex")
    assert shop.told(replace(agent, session="another").start()) == first
    assert shop.told(agent.start("resume")) == ""
    assert shop.told(agent.start("compact")) == first


def test_a_host_that_takes_no_reply_at_compaction_gets_it_with_the_next_tool(shop):
    pin = shop.remember(pinned=True)
    copilot = Agent(shop.path, host="copilot")
    assert (
        shop.hook({"sessionId": "session", "cwd": str(shop.path)}, "copilot", "preCompact") is None
    )
    replies = [shop.hook(copilot.read("other.py"), *copilot.hook_arguments) for _ in range(2)]
    assert pin.id in replies[0]["additionalContext"]
    assert replies[1] is None


def test_pinning_past_the_budget_warns_and_the_brief_counts_what_it_left_out(shop, agent):
    shop.write(".legendary/config.toml", "[budgets]\nbrief = 1200\n")
    first, second = (shop.remember(f"Pin {n}", body=f"{n} " * 250) for n in range(2))
    assert shop.run("pin", first.id).stderr == ""
    assert "past its budget" in shop.run("pin", second.id).stderr
    told = shop.told(agent.start())
    assert len(told) <= 1200
    assert told.endswith("1 more not shown; list them with `legendary list --pinned`.")
    shop.json("unpin", first.id)
    assert shop.json("brief")["ids"] == [second.id]


def test_a_procedure_on_a_file_gives_its_first_paragraph_and_the_rest_on_show(shop, agent):
    procedure = shop.remember("Release", "cart.py", type="procedure", body=f"# Release\n\n{STEPS}")
    told = shop.told(agent.read("cart.py"))
    assert f"Migrate first.\n  [the steps: show({procedure.id})]" in told
    assert "Deploy" not in told
    assert STEPS in shop.json("show", procedure.id)["body"]


def test_it_can_be_switched_off(shop, agent):
    shop.write(".legendary/config.toml", "[channels]\nbrief = false\n")
    assert shop.told(agent.start()) == ""
