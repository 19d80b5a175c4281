"""Gymnasium environments. Importing this package registers them.

The ids are ``msanalysis/Classic-v0``, ``msanalysis/Ranked-v0``, ``msanalysis/Harsh-v0`` and
``msanalysis/Lenient-v0``.
"""

from . import single  # noqa: F401
