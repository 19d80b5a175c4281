"""Gymnasium environments. Importing this package registers them.

The ids are ``msanalysis/Classic-v0``, ``msanalysis/Ranked-v0``, ``msanalysis/Harsh-v0`` and
``msanalysis/Lenient-v0``.
"""

import gymnasium

from ...model.game_rules import RULES
from .single import MinesweeperEnv, env_id

for _rules in RULES:
    gymnasium.register(
        env_id(_rules),
        f"{__name__}:MinesweeperEnv",
        vector_entry_point=f"{__name__}.vector:make_vector_env",
        kwargs={"rules": _rules},
    )
