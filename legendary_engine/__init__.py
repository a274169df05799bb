"""The engine behind the hooks, the MCP server and the workbench.

The names in `__all__` are the public API (docs/python-api.md). They load on first use, because
every hook call imports this package.
"""

from legendary_engine.base import __version__ as __version__

TYPE_CHECKING = False
if TYPE_CHECKING:
    from legendary_engine.base.errors import LegendaryError
    from legendary_engine.model.memory import Anchor, CheckedMemory, Memory, NewMemory
    from legendary_engine.workspace import Workspace

__all__ = ["Anchor", "CheckedMemory", "LegendaryError", "Memory", "NewMemory", "Workspace"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    homes = {"LegendaryError": "base.errors", "Workspace": "workspace"}
    return getattr(import_module(f"{__name__}.{homes.get(name, 'model.memory')}"), name)
