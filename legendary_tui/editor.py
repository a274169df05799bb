"""Opens a file in the user's own editor."""

from __future__ import annotations

import os
import shlex
import shutil
import signal
import subprocess

from legendary_engine.base.errors import Refused

_GOTO_FLAG = ("code", "code-insiders", "codium", "cursor", "windsurf")
_COLON_SUFFIX = ("subl", "zed", "hx", "helix")
_LINE_FLAG = ("idea", "pycharm", "goland", "webstorm", "mate")


def run_editor(path: str, line: int | None = None) -> None:
    """Opens a file and waits for the editor to end. Raises Refused if it fails."""
    command = editor_command(path, line)
    # As git does: ctrl+c is the editor's. A handler, since SIG_IGN would be inherited.
    before = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        subprocess.run(command, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        reason = error if isinstance(error, OSError) else "it ended with an error"
        raise Refused(f"`{command[0]}` failed: {reason}") from None
    finally:
        signal.signal(signal.SIGINT, before)


def editor_command(path: str, line: int | None = None) -> list[str]:
    """Builds the command line. `path` must be absolute, so that it cannot pass for an option."""
    chosen = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    try:
        words = shlex.split(
            chosen or ("notepad" if os.name == "nt" else "vi"), posix=os.name != "nt"
        )
    except ValueError:
        words = []
    if not words or not shutil.which(words[0]):
        raise Refused("found no editor to run; set EDITOR to one, such as `EDITOR=nano`")
    program = os.path.splitext(os.path.basename(words[0]))[0]
    if not line or program == "notepad":
        return [*words, path]
    if program in _GOTO_FLAG:
        return [*words, "--goto", f"{path}:{line}"]
    if program in _COLON_SUFFIX:
        return [*words, f"{path}:{line}"]
    return [*words, *(["--line", str(line)] if program in _LINE_FLAG else [f"+{line}"]), path]
