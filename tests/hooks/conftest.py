import pytest

from bench.payloads import Agent


@pytest.fixture
def agent(shop):
    """Makes Claude Code's payloads for one conversation in the shop."""
    return Agent(shop.path)
