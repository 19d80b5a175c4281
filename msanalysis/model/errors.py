"""The errors and warnings that the library raises on purpose."""


class MinesweeperError(ValueError):
    """The base of every error here. It is raised by itself for a request that makes no sense."""


class BoardError(MinesweeperError):
    """A board cannot be read or built. The message has the place, the cause and a likely fix."""

    def __init__(self, cause: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line
        self.column = column
        self.source: str | None = None

    def __str__(self) -> str:
        place = [self.source] if self.source else []
        place += [f"{name} {n}" for name, n in (("line", self.line), ("column", self.column)) if n]
        return f"{', '.join(place)}: {self.cause}" if place else self.cause


class InconsistentError(MinesweeperError):
    """No layout fits the position, and the request needs one."""

    def __init__(
        self, message: str = "no layout fits this position; analyze shows the clues that clash"
    ) -> None:
        super().__init__(message)


class BudgetError(MinesweeperError):
    """Time or memory ran out first. It says nothing about the board."""


class ImpossibleError(BudgetError):
    """A puzzle was asked for that no budget would be enough to make."""


class IllegalMoveError(MinesweeperError):
    """The rules do not allow this move now."""


class MinesweeperWarning(UserWarning):
    """A note on a result that stands, such as how an ambiguous board was read."""
