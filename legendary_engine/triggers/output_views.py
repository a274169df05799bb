"""Holds an output as rows that can be searched many times over."""

from legendary_engine.commands.output_text import MAX_OUTPUT_CHARS, ends
from legendary_engine.triggers.line_tokens import Token, tokenize
from legendary_engine.triggers.output_words import decodings, is_word

LONGEST_ROW = 2000
SHOWN_CHARS = 400


class OutputView:
    """One decoding of an output, in rows: lines, with long ones and `\\r` ones cut in pieces."""

    def __init__(self, undone: str, text: str, gap: tuple[int, int]) -> None:
        self.undone = undone
        """What was decoded to get this view, such as JSON escapes; empty for the plain one."""
        self.rows: list[str] = []
        self.numbers: list[int] = []
        head_lines, left_out = gap
        blank = True
        for number, line in enumerate(text.replace("\0", " ").split("\n"), 1):
            if line or not blank:
                plain = len(line) <= LONGEST_ROW and "\r" not in line
                for row in (line,) if plain else _pieces(line):
                    self.rows.append(row)
                    self.numbers.append(number + left_out * (number > head_lines))
            blank = not line
        self._text = "\n".join(self.rows).casefold()
        self._rows_with: dict[str, list[int]] = {}
        self._tokens: dict[int, list[Token]] = {}
        self._folded: dict[int, str] = {}

    def rows_with(self, word: str) -> list[int]:
        found = self._rows_with.get(word)
        if found is None:
            found = self._rows_with[word] = []
            text, row, start = self._text, 0, 0
            while self.rows and (at := text.find(word, start)) >= 0:
                row += text.count("\n", start, at)
                found.append(row)
                start = text.find("\n", at) + 1
                if not start:
                    break
                row += 1
        return found

    def around(self, row: int, reach: int) -> range:
        """The rows over which a message in this one could be wrapped."""
        first = last = row
        while first > max(0, row - reach) and self.folded(first - 1):
            first -= 1
        while last < min(len(self.rows) - 1, row + reach) and self.folded(last + 1):
            last += 1
        return range(first, last + 1)

    def folded(self, row: int) -> str:
        if row not in self._folded:
            self._folded[row] = " ".join(self.rows[row].casefold().split())
        return self._folded[row]

    def tokens(self, row: int) -> list[Token]:
        if row not in self._tokens:
            self._tokens[row] = tokenize(self.rows[row], row)
        return self._tokens[row]

    def tokens_across(self, rows: range) -> list[Token]:
        """The tokens of several rows, with a name that was wrapped at its hyphen made whole."""
        found: list[Token] = []
        for row in rows:
            tokens = self.tokens(row)
            if found and tokens and found[-1].after == "-" and not tokens[0].before.strip():
                start = found.pop()
                whole = Token(f"{start.raw}-{tokens[0].raw}", start.before, start.row)
                whole.after = tokens[0].after
                tokens = [whole, *tokens[1:]]
            found += tokens
        return found

    def shown(self, row: int, word: str = "") -> str:
        """A row fit to print; of a long one, the part around a word."""
        text = self.rows[row].strip()
        if len(text) > SHOWN_CHARS:
            start = max(0, text.casefold().find(word) - SHOWN_CHARS // 2)
            more = start + SHOWN_CHARS < len(text)
            text = "…" * (start > 0) + text[start : start + SHOWN_CHARS] + "…" * more
        return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def output_views(output: str) -> list[OutputView]:
    """A view for each way to decode an output, the plain one first."""
    gap = (0, 0)
    if len(output) > MAX_OUTPUT_CHARS:
        head, tail = ends(output)
        gap = (head.count("\n") + 1, output.count("\n", len(head), len(output) - len(tail)) - 1)
    return [OutputView(undone, text, gap) for undone, text in decodings(output).items()]


def _pieces(line: str) -> list[str]:
    """Cuts a long line between words, so that its pieces read as a wrapped line."""
    found = []
    for part in line.split("\r"):
        start = 0
        while len(part) - start > LONGEST_ROW:
            end = part.rfind(" ", start + LONGEST_ROW // 2, start + LONGEST_ROW)
            if end < 0:
                end = start + LONGEST_ROW
                while end < len(part) and is_word(part[end]):
                    end += 1
            found.append(part[start:end])
            start = end
        found.append(part[start:])
    return found
