"""Tells which headings a line is under: the lines it is indented beneath, or a `[section]`.

This tells a range from a copy that was made after it was anchored.
"""

from zlib import crc32

from legendary_engine.model.memory import Lines

_NOT_HEADINGS = (")", "]", "{", "}", "#", "//", "/*", "*", ";", "else", "catch", "finally")
"""Comments, and what a formatter may put on a line of its own or not."""
_TOP = "0"


class Headings:
    def __init__(self, lines: list[str], has_sections: bool) -> None:
        self._above: list[str] = []
        self._outer: dict[str, str] = {}
        open_headings = [(-2, _TOP)]
        for line in lines:
            code = line.lstrip()
            if not code or (code.startswith(_NOT_HEADINGS) and not code.startswith("#[")):
                self._above.append("")
                continue
            is_section = has_sections and line[0] == "[" and line.rstrip().endswith("]")
            indent = -1 if is_section else len(line) - len(code)
            while open_headings[-1][0] >= indent:
                open_headings.pop()
            above = open_headings[-1][1]
            if above not in self._outer and above != _TOP:
                self._outer[above] = open_headings[-2][1]
            self._above.append(above)
            words = code.partition(" #")[0].partition(" //")[0].split()
            open_headings.append((indent, f"{crc32(''.join([above, *words]).encode()):x}"))

    def above(self, place: Lines) -> str:
        """Hashes all the headings that those lines are under."""
        return next(filter(None, self._above[place[0] - 1 : place[1]]), _TOP)

    def rule_out(self, place: Lines, above: str) -> bool:
        """Whether the headings with that hash still stand, and those lines are under others.

        Fewer of the same will do, since a formatter may have joined the lines to their heading.
        """
        if above not in self._outer:
            return False
        own = self.above(place)
        while above not in (own, _TOP):
            above = self._outer[above]
        return above != own
