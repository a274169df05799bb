"""Speeds up the `legendary-hook` script that pip wrote.

Before version 25.2, pip's script imports `re` to tidy the program's name, which the hook never
reads. That import takes longer than all the rest of a silent call. A package cannot supply its own
script in its place: pip would break that one in any folder with a space in its name.
"""

import os
import re
import sys

from legendary_engine.base import files
from legendary_hooks.wiring.hook_lines import HOOK_PROGRAM

_SLOW_LINES = re.compile(rb"(?m)^import re\n|^ +sys\.argv\[0\] = re\.sub\(.*\n")
_MAX_BYTES = 4_000


def drop_slow_import() -> str:
    """Rewrite this installation's script, if it needs it and allows it. Returns its path if so."""
    beside = os.path.dirname(os.path.realpath(sys.argv[0]))
    path = os.path.join(beside, HOOK_PROGRAM)
    try:
        lean, dropped = _SLOW_LINES.subn(b"", files.read(path, _MAX_BYTES))
        if dropped != 2 or b"from legendary_hooks.main import main" not in lean:
            return ""
        files.write(path, lean)
    except OSError:
        return ""
    return path
