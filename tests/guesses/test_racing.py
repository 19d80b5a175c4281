"""The racing arithmetic, on made-up moves whose true win chances are known."""

from statistics import mean, variance

import numpy as np
import pytest

import msanalysis as ms
from msanalysis.analysis.best.racing import FAIR_DRAWS, FEWEST_DRAWS, Contender, Race
from msanalysis.model.budget import UNLIMITED, Budget


def cycling(*wins, safety=1.0, **more):
    return Contender([0], safety, lambda draw: wins[draw % len(wins)], **more)


def noisy(rng, *chances):
    """Moves that share most of their luck, as playouts from the same draws do."""
    shared = rng.uniform(-0.25, 0.25, 4000)
    return [Contender([0], 1.0, (win + shared + rng.normal(0, 0.09, 4000)).__getitem__) for win in chances]


def giving_out(after, *wins):
    def play(draw):
        if draw >= after:
            raise ms.BudgetError("out of time")
        return wins[draw % len(wins)]

    return Contender([0], 1.0, play)


def test_the_estimates_are_the_textbook_ones():
    leader, rival = cycling(0.9, 0.2, 0.7, 0.5, safety=0.8), cycling(0.8, 0.3, 0.2, safety=0.5)
    leader.play_up_to(40, UNLIMITED)
    rival.play_up_to(10, UNLIMITED)
    race, gaps = Race(leader, 0.02), [a - b for a, b in zip(leader.wins, rival.wins, strict=False)]
    t_9, t_39 = 2.262, 2.023
    assert leader.wins[:2] == pytest.approx([0.72, 0.16])
    assert race.win(leader) == pytest.approx((0.46, t_39 * (variance(leader.wins) / 40) ** 0.5), rel=0.005)
    assert race.gap(rival) == pytest.approx((mean(gaps), t_9 * (variance(gaps) / 10) ** 0.5), rel=0.005)
    spread = variance(rival.wins) / 40 + variance(gaps) * (1 / 10 - 1 / 40)
    assert race.win(rival) == pytest.approx((0.46 - mean(gaps), t_9 * spread**0.5), rel=0.005)


def test_draws_that_all_agree_are_not_taken_for_exact():
    race = Race(cycling(0.5, safety=0.8), 0.02)
    race.choose([], UNLIMITED)
    assert race.win(race.leader) == pytest.approx((0.4, 0.8 / FAIR_DRAWS), rel=0.01)
    assert (race.leader.draws, race.doubt, race.cut_short) == (FAIR_DRAWS, 1 / FAIR_DRAWS, False)


def test_the_leader_is_played_until_its_error_is_met_and_no_further():
    race, poor = Race(cycling(0.2, 0.8), 0.02), cycling(0.0, 0.3)
    race.choose([poor], UNLIMITED)
    assert 0.0196 < race.win(race.leader).error <= 0.02 and poor.draws == FAIR_DRAWS


def test_a_move_is_priced_to_the_error_however_poor_it_is():
    race, poor = Race(cycling(0.8), 0.02), cycling(0.0, 0.6)
    race.choose([poor], UNLIMITED)
    assert race.gap(poor).error > 0.05
    race.price(poor, UNLIMITED)
    assert race.gap(poor).value == pytest.approx(0.5) and 0.0196 < race.gap(poor).error <= 0.02


def test_a_close_rival_runs_until_it_cannot_be_much_better():
    race, close = Race(cycling(0.5), 0.02), cycling(0.29, 0.69)
    race.choose([close], UNLIMITED)
    gap = race.gap(close)
    assert close.draws > FAIR_DRAWS and race.doubt == gap.error - gap.value and 0.018 < race.doubt <= 0.02


def test_a_better_rival_takes_the_lead_but_an_equal_one_does_not():
    first, equal, better = cycling(0.2, 0.8), cycling(0.2, 0.8), cycling(0.21, 0.8)
    race = Race(first, 0.02)
    race.choose([equal], UNLIMITED)
    assert race.leader is first
    race.price(better, UNLIMITED)
    assert race.leader is better and race.gap(first).value == pytest.approx(0.005)


def test_a_lucky_start_does_not_take_the_lead():
    first, lucky = cycling(0.2, 0.8), cycling(*[0.3, 0.9] * 50, *[0.1, 0.7] * 1000)
    race = Race(first, 0.02)
    race.choose([], UNLIMITED)
    race.price(lucky, UNLIMITED)
    assert race.leader is first and race.gap(lucky).value >= 0


def test_a_move_that_may_not_lead_never_does():
    race, guess = Race(cycling(0.5), 0.02), cycling(0.6, may_lead=False)
    race.price(guess, UNLIMITED)
    assert race.leader is not guess and guess.draws == FAIR_DRAWS


def test_a_hopeless_move_is_bounded_and_not_played():
    race, hopeless = Race(cycling(0.5), 0.02), cycling(1.0, safety=0.01)
    race.price(hopeless, UNLIMITED)
    assert not hopeless.wins and race.win(hopeless) == (0.005, 0.005)
    assert race.gap(hopeless) == pytest.approx((0.495, 0.005 + race.win(race.leader).error))


def test_the_end_of_the_budget_is_told_and_shared_out():
    race, rival = Race(giving_out(40, 0.2, 0.8), 0.02), cycling(0.9)
    race.choose([rival], UNLIMITED)
    assert race.cut_short and race.win(race.leader).error > 0.05
    assert (race.leader.draws, rival.draws) == (40, 32)
    for move, budget in ((giving_out(FEWEST_DRAWS - 1, 0.5), UNLIMITED), (cycling(0.5), Budget(0))):
        with pytest.raises(ms.BudgetError):
            Race(move, 0.02).choose([], budget)


def test_intervals_cover_about_95_in_100():
    rng, wins, costs = np.random.default_rng(1), [], []
    for _ in range(400):
        first, second, made = noisy(rng, 0.5, 0.48, 0.46)
        race = Race(first, 0.02)
        race.choose([second], UNLIMITED)
        race.price(made, UNLIMITED)
        win, cost = race.win(race.leader), race.gap(made)
        wins.append(abs(win.value - 0.5) <= win.error)
        costs.append(abs(cost.value - 0.04) <= cost.error)
    assert 0.92 <= mean(wins) <= 0.975 and 0.92 <= mean(costs) <= 0.975
