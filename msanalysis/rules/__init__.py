"""Grids, clue rules and placements, a file each. Importing this gives them the words that name them."""

from ..model.geometry import SQUARES
from ..model.variant import PARTS
from .clues.classic import Classic
from .clues.eyesight import Eyesight
from .clues.liar import Liar
from .clues.multiple import Multiple
from .clues.negation import Negation
from .clues.parity import Parity
from .clues.partition import Partition
from .clues.ranked import Ranked
from .clues.wall import Wall
from .grids.hexagons import Hexagons
from .grids.squares import Cross, Diagonal, Knight, Orthogonal, Radius2
from .grids.triangles import Triangles
from .placements.balance import Balance
from .placements.connected import Connected
from .placements.dual import Dual
from .placements.outside import Outside
from .placements.quad import Quad
from .placements.snake import Snake
from .placements.triplet import Triplet

_GRIDS = Hexagons, Triangles, Orthogonal, Diagonal, Cross, Knight, Radius2
_CLUE_RULES = Classic, Ranked, Liar, Multiple, Negation, Parity, Wall, Partition, Eyesight
_PLACEMENTS = Quad, Triplet, Dual, Balance, Connected, Outside, Snake

PARTS[SQUARES.name] = SQUARES
PARTS.update({kind.name: kind() for kind in (*_GRIDS, *_CLUE_RULES, *_PLACEMENTS)})
