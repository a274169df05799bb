"""Splits a command line into pipelines of simple commands.

This runs on the hook's silent path, so it is one pass with no `shlex` (which imports `re`). It
expands nothing, and accepts any text: what a shell would reject is read as far as it goes.
"""

from legendary_engine.base.standins import Record

MAX_COMMAND_CHARS = 20_000
"""A line is read this far, not counting its here-documents."""
SHELLS = frozenset(("sh", "bash", "zsh", "dash"))

_MAX_NESTING = 8
_MAX_CHARS_WITH_HEREDOCS = 500_000
_LINE_CONTINUATIONS = ("\\\n", "\\\r\n", "`\n", "`\r\n")
_BREAKS = frozenset(" \t\r\n;&|()<>")
_KEYWORDS = frozenset(
    ("if", "then", "elif", "else", "fi", "while", "until", "do", "done", "{", "}", "!")
)
_WRAPPERS = _KEYWORDS | {"time", "env", "command", "exec", "nohup", "sudo"}


class ShellCommand(Record):
    """One simple command of a pipeline."""

    words: tuple[str, ...]
    """The program and its arguments, unquoted, without leading `VAR=x`, `env`, `sudo` or such."""
    stdin: str = ""
    """The file after `<`."""
    writes: tuple[str, ...] = ()
    """The files that standard output is sent to."""
    heredoc: str = ""
    scope: tuple[int, ...] = ()
    """The subshells around it, outermost first. A `cd` lasts only as long as its own."""
    then: str = ""
    """The operator after it, such as `|`, `&&` or `;`."""
    typed: tuple[str, ...] = ()
    """The words as they were typed: with their quotes, and with what leads them."""

    @property
    def program(self) -> str:
        return self.words[0].rpartition("/")[2] if self.words else ""


Pipeline = tuple[ShellCommand, ...]


def pipelines(line: str, scope: tuple[int, ...] = (), depth: int = 0) -> list[Pipeline]:
    """Parses a line into its pipelines, in order, with those inside `bash -c '...'` among them."""
    found: list[Pipeline] = []
    for pipeline in outer_pipelines(line, scope):
        script = inline_script(pipeline[0].words) if len(pipeline) == 1 and depth < 3 else None
        if script is None:
            found.append(pipeline)
        else:
            found += pipelines(script, (*pipeline[0].scope, -1 - len(found)), depth + 1)
    return found


def outer_pipelines(line: str, scope: tuple[int, ...] = ()) -> list[Pipeline]:
    """Does the same, but leaves `bash -c '...'` as one command."""
    return _assemble(_Scanner(line[:_MAX_CHARS_WITH_HEREDOCS]).scan(), scope)


def inline_script(words: tuple[str, ...]) -> str | None:
    """The script of `bash -c SCRIPT`, or None for any other command."""
    if words and words[0].rpartition("/")[2] in SHELLS:
        for position, flag in enumerate(words[1:-1], 1):
            if flag.startswith("-") and not flag.startswith("--") and flag.endswith("c"):
                return words[position + 1]
    return None


def substitutions(line: str) -> list[str]:
    """The scripts in a line's `$(...)` and backticks, outside single quotes and here-documents."""
    if "$(" not in line and "`" not in line:
        return []
    scanner = _Scanner(line[:_MAX_CHARS_WITH_HEREDOCS])
    scanner.scan()
    return scanner.substitutions


def _assemble(tokens: list[list[str]], outer: tuple[int, ...]) -> list[Pipeline]:
    found: list[Pipeline] = []
    stages: list[ShellCommand] = []
    words: list[str] = []
    typed: list[str] = []
    writes: list[str] = []
    stdin = heredoc = ""
    opened: list[int] = []
    for position, (kind, text, *as_typed) in enumerate([*tokens, [";", ""]]):
        if kind == "word":
            if typed or text not in _KEYWORDS:
                typed += as_typed
            if words or not (text in _WRAPPERS or is_assignment(text)):
                words.append(text)
        elif kind == "<":
            stdin = text
        elif kind == "<<":
            heredoc = text
        elif kind == ">":
            writes.append(text)
        elif kind in "|;":
            if words or writes:
                scope = (*outer, *opened[:_MAX_NESTING])
                parts = (
                    _without_rtk(words),
                    stdin,
                    tuple(writes),
                    heredoc,
                    scope,
                    text,
                    tuple(typed),
                )
                stages.append(ShellCommand(*parts))
            words, typed, writes, stdin, heredoc = [], [], [], "", ""
            if kind == ";" and stages:
                found.append(tuple(stages))
                stages = []
            if text == "(":
                opened.append(position)
            elif text == ")" and opened:
                opened.pop()
    return found


def _without_rtk(words: list[str]) -> tuple[str, ...]:
    """The command behind `rtk`, which runs it and shortens its output."""
    if len(words) < 2 or words[0] != "rtk":
        return tuple(words)
    verb, *rest = words[2:] if words[1].startswith("-") and words[2:] else words[1:]
    if verb in ("read", "smart", "json", "log"):
        valued = ("-l", "--level", "-m", "--max-lines", "--tail-lines", "-d", "--depth")
        pairs = zip(["", *rest], rest, strict=False)
        return ("cat", *(word for before, word in pairs if not {before, word}.intersection(valued)))
    is_wrapper = verb in ("proxy", "test", "err", "summary") and rest
    return tuple(rest) if is_wrapper else (verb, *rest)


def is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.isidentifier()


class _Scanner:
    """Cuts a line into [kind, text]: a word, a redirection, `|`, or `;` for any separator.

    A word has a third item: how it was typed. So has the here-document of `<<-`: its dash.
    """

    def __init__(
        self, line: str, at: int = 0, depth: int = 0, end: int = MAX_COMMAND_CHARS
    ) -> None:
        self.line = line
        self.at = at
        self.end = min(end, len(line))
        self.depth = depth
        """How many `$(` are open. A scanner within one stops at its `)`."""
        self.substitutions: list[str] = []
        self.tokens: list[list[str]] = []
        self.open_heredocs: list[list[str]] = []

    def scan(self) -> list[list[str]]:
        line, opened = self.line, 0
        while self.at < self.end:
            char, pair = line[self.at], line[self.at : self.at + 2]
            if char in " \t\r":
                self.at += 1
            elif char in "\\`" and line.startswith(_LINE_CONTINUATIONS, self.at):
                self.at = self._find("\n") + 1
            elif char == "#":
                self.at = self._find("\n")
            elif char in "<>" or pair == "&>" or (char.isdigit() and pair[1:] in ("<", ">")):
                self._redirection()
            elif char in _BREAKS:
                operator = pair if pair in ("||", "&&", "|&") else char
                opened += (char == "(") - (char == ")")
                if self.depth and opened < 0:
                    break
                self.at += len(operator)
                self.tokens.append(["|" if operator in ("|", "|&") else ";", operator])
                if char == "\n":
                    self._heredoc_bodies()
            else:
                start = self.at
                self.tokens.append(["word", self._word(), line[start : self.at]])
        return self.tokens

    def _find(self, text: str) -> int:
        found = self.line.find(text, self.at)
        return len(self.line) if found < 0 else found

    def _redirection(self) -> None:
        start = self.at
        self.at += 1
        while self.line[self.at : self.at + 1] in ("<", ">", "&", "|"):
            self.at += 1
        operator = self.line[start : self.at]
        may_indent = operator == "<<" and self.line.startswith("-", self.at)
        self.at += may_indent
        while self.line[self.at : self.at + 1] in (" ", "\t"):
            self.at += 1
        target = self._word()
        if operator == "<<":
            self.open_heredocs.append(["<<", target, *["-"] * may_indent])
            self.tokens.append(self.open_heredocs[-1])
        elif operator == "<":
            self.tokens.append(["<", target])
        elif target and operator.lstrip("1&") in (">", ">>", ">|"):
            self.tokens.append([">", target])

    def _heredoc_bodies(self) -> None:
        start = self.at
        for token in self.open_heredocs:
            body = []
            # An indented delimiter belongs to a script in the text, if a proper one follows.
            is_closed = self._find(f"\n{token[1]}\n") < len(self.line) or self.line.endswith(
                f"\n{token[1]}"
            )
            trim = str.rstrip if is_closed and not token[2:] else str.strip
            while self.at < len(self.line):
                end = self._find("\n")
                row, self.at = self.line[self.at : end], end + 1
                if trim(row) == token[1]:
                    break
                body.append(row)
            token[1] = "\n".join(body)
        self.open_heredocs = []
        self.end = min(self.end + self.at - start, len(self.line))

    def _word(self) -> str:
        if (text := self._here_string()) is not None:
            return text
        line, parts, quoted = self.line, [], False
        is_windows_path = line[self.at : self.at + 4].lstrip('"')[1:3] == ":\\"
        while self.at < self.end and (quoted or line[self.at] not in _BREAKS):
            char = line[self.at]
            self.at += 1
            following = line[self.at : self.at + 1]
            if char == '"':
                quoted = not quoted
            elif char == "'" and not quoted:
                end = self._find("'")
                parts.append(line[self.at : end])
                self.at = end + 1
            elif char == "\\" and is_windows_path and following in ('"', ";"):
                parts.append(char)  # it ends a folder's name
            elif (
                char == "\\" and not following.isalnum() and (not quoted or following in '"\\$`\n')
            ):
                # Before a letter it is kept: that is a Windows path far more often than an escape.
                parts.append(following.strip("\n"))
                self.at += 1
            elif char == "$" and following == "(" and self.depth < _MAX_NESTING:
                inner = _Scanner(line, self.at + 1, self.depth + 1, self.end)
                inner.scan()
                self.end = inner.end
                parts.append(f"$({self._substitution(self.at + 1, inner.at)})")
            elif char == "`" and (end := self._find("`")) < len(line):
                parts.append(f"`{self._substitution(self.at, end)}`")
            else:
                parts.append(char)
        return "".join(parts)

    def _here_string(self) -> str | None:
        """Reads PowerShell's text of several lines, from `@'` to `'@`, if one starts here."""
        if not self.line.startswith(("@'\n", "@'\r\n", '@"\n', '@"\r\n'), self.at):
            return None
        start, end = self._find("\n") + 1, self._find(f"\n{self.line[self.at + 1]}@")
        self.at = end + 3
        return self.line[start:end]

    def _substitution(self, start: int, end: int) -> str:
        self.at = end + 1
        self.substitutions.append(self.line[start:end])
        return self.substitutions[-1]
