"""The one family of errors that the engine raises. Each message names a cause and a cure."""


class LegendaryError(Exception):
    """A request that could not be carried out. Nothing was changed."""


class NotARepository(LegendaryError):
    """The folder is not inside a git work tree."""


class NotFound(LegendaryError):
    """No memory or draft has that id."""


class Refused(LegendaryError):
    """The input is invalid, ambiguous or past a limit."""


class Conflict(LegendaryError):
    """The code or the memory changed after the caller looked at it."""


class GitError(LegendaryError):
    """Git could not answer. The message gives git's own reason."""


class StorageError(LegendaryError):
    """The disk refused a read or a write, or another process held the store too long."""
