"""Running one task over many chunks: here, on several processes or on a cluster, with the same results.

A *task* is a callable dataclass whose fields are its settings. It takes a *chunk*, such as a span of
board numbers, and returns plain JSON values that depend on nothing else.
"""

from .runner import Runner, batched, spans

__all__ = ["Runner", "batched", "spans"]
