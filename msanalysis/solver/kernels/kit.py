"""One thread's arrays for one size of board. Each part needs its compile group to be loaded first."""

from functools import cached_property
from typing import TYPE_CHECKING

from .workspace import Workspace

# Each is imported with its own compile group, since merely declaring kernels takes a while.
if TYPE_CHECKING:
    from .adviser import CompiledAdviser
    from .analyser import Analyser
    from .checker import Checker
    from .ranked_game import RankedCounting
    from .walker import Walker


class Kit:
    def __init__(self, rows: int, cols: int) -> None:
        self._size = rows, cols

    @cached_property
    def workspace(self) -> Workspace:
        return Workspace(*self._size)

    @cached_property
    def analyser(self) -> "Analyser":
        from .analyser import Analyser

        return Analyser(self.workspace)

    @cached_property
    def checker(self) -> "Checker":
        from .checker import Checker

        return Checker(self.workspace)

    @cached_property
    def walker(self) -> "Walker":
        from .walker import Walker

        return Walker(self.workspace)

    @cached_property
    def adviser(self) -> "CompiledAdviser":
        from .adviser import CompiledAdviser

        return CompiledAdviser(*self._size)

    @cached_property
    def ranked_counting(self) -> "RankedCounting":
        from .ranked_game import RankedCounting

        return RankedCounting(*self._size)
