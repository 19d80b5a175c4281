"""The one door to solving. Other rooms import from here, and never learn how an answer was worked out.

Behind it are the `exact` engine, the compiled `kernels`, and `guesses`, which uses both. Code that builds SAT
or CP-SAT models of its own may also import `exact.logic`, which is too slow to load for every command.
"""

from .chords import ChordProblem, best_chords
from .estimation import estimate
from .exact.clashing_flags import not_all_mines
from .exact.components import components
from .exact.counting.sampling import Sampler
from .exact.counting.tally import tally
from .exact.engine import Solution, count_layouts, forced_cells, solve, solve_board
from .exact.export import Part, cnf_of, cp_sat_model, parts_of
from .exact.facts import Fact, clue_fact, placement_facts
from .exact.graphs import constraint_graph, problem_of_graph
from .exact.reasoning import Reasoner
from .game_solver import GameSolver
from .guesses.endgame import Endgame, endgame_of
from .guesses.finding import describe, find_pockets, pocket_games
from .guesses.patterns import BOX, NAMES, Pattern, Pocket, symmetries, touching
from .guesses.playouts import Choices, play_out, promising_guesses
from .levels import LevelSolver, hard_moments
from .many_boards import ManyBoards
from .placing import Placer, placer_for
from .probabilities import posteriors, posteriors_into, quick_posteriors_into
from .small_positions import solve_position
from .whole_games import (
    Sightings,
    checker_for,
    clears_exactly,
    deal_in_one_call,
    expect_checks,
    expect_walks,
    play_by_logic,
    play_game,
    play_level,
    three_bv_in_one_call,
    trace,
)
