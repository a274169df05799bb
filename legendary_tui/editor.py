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
    is_batch_file = command[0].lower().endswith((".cmd", ".bat"))  # as VS Code's `code` is
    # As git does: ctrl+c is the editor's. A handler, since SIG_IGN would be inherited.
    before = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        subprocess.run(_for_batch_file(command) if is_batch_file else command, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        reason = error if isinstance(error, OSError) else "it ended with an error"
        raise Refused(f"`{command[0]}` failed: {reason}") from None
    finally:
        signal.signal(signal.SIGINT, before)


def editor_command(path: str, line: int | None = None) -> list[str]:
    """Builds the command line. `path` must be absolute, so that it cannot pass for an option."""
    words = _editor_words()
    program = os.path.splitext(os.path.basename(words[0]))[0].lower()
    if not line or program == "notepad":
        return [*words, path]
    if program in _GOTO_FLAG:
        return [*words, "--goto", f"{path}:{line}"]
    if program in _COLON_SUFFIX:
        return [*words, f"{path}:{line}"]
    return [*words, *(["--line", str(line)] if program in _LINE_FLAG else [f"+{line}"]), path]


def _editor_words() -> list[str]:
    chosen = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    chosen = chosen or ("notepad" if os.name == "nt" else "vi")
    lexer = shlex.shlex(chosen, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    lexer.escape = "" if os.name == "nt" else "\\"
    try:
        # A path with spaces in it is often set without quotes.
        words = [chosen] if shutil.which(chosen) else list(lexer)
    except ValueError:
        words = []
    if not words or not (program := shutil.which(words[0])):
        raise Refused("found no editor to run; set EDITOR to one, such as `EDITOR=nano`")
    return [program, *words[1:]]  # Windows itself would look only for an .exe


def _for_batch_file(command: list[str]) -> str:
    """Quotes every word, since cmd reads the line and a repository chooses its files' names."""
    if any("%" in word or '"' in word for word in command):
        raise Refused(f"`{command[0]}` cannot be given a name with % in it; open the file yourself")
    return " ".join(f'"{word}"' for word in command)
