"""Regret rules written in NumPy, and the arrays of a run."""

from pathlib import Path

import numpy as np
import pyspiel
import pytest
from cfr_plus import cfr_plus
from magnetic_mirror_descent import MagneticMirrorDescent

import counterfold as cf

RIVER = cf.Game("holdem", board="KsTh7d4c2s", oop="KK,77,QJs", ip="AKs,99", cap=2)


def assert_same_strategies(first, second):
    for current in False, True:
        ours, theirs = (run.strategy(current).table() for run in (first, second))
        assert ours.keys == theirs.keys
        np.testing.assert_allclose(ours.values, theirs.values, rtol=0, atol=1e-9)


@pytest.mark.parametrize(
    ("game", "updates"),
    [
        ("leduc", "alternating"),
        ("liars-dice", "alternating"),
        (cf.Game("kuhn", players=3), "alternating"),
        (cf.Game("goofspiel", cards=4), "simultaneous"),
        (RIVER, "simultaneous"),
    ],
    ids=str,
)
def test_the_cfr_plus_example_matches_the_built_in_rule(game, updates):
    ours, built_in = (cf.Run(game, updates=updates, **o) for o in ({"rule": cfr_plus}, {}))
    assert ours.train(200).nash_conv == pytest.approx(built_in.train(200).nash_conv, abs=1e-12)
    assert_same_strategies(ours, built_in)
    assert np.array_equal(ours.regrets().values, built_in.regrets().values)


@pytest.mark.parametrize(("alpha", "gamma"), [(None, None), (1.0, 2.0)])
def test_predictive_dcfr_plus_is_its_formula(alpha, gamma):
    """The formula and its default exponents are those of its authors, rpSebastian/PDCFRPlus."""

    def rule(update):
        t, power = update.iteration, alpha or 2.3
        before, now = (step**power / (step**power + 1) for step in (t - 1, t))
        update.regrets = np.maximum(update.regrets * before + update.instant, 0)
        update.strategy = update.regrets * now + update.instant
        update.average_weight = t ** (gamma or 5)

    runs = cf.Run("leduc", rule=rule), cf.Run("leduc", "pdcfr+", alpha=alpha, gamma=gamma)
    for run in runs:
        run.train(20)
    assert_same_strategies(*runs)


def test_the_last_iterate_of_magnetic_mirror_descent_is_the_logit_equilibrium():
    run = cf.Run("kuhn", rule=MagneticMirrorDescent(temperature=0.2))
    run.train(2000)
    last = run.strategy(current=True)
    for key in last.table().keys:
        advice = last.query(key)
        weights = np.exp(np.array(advice.values) / 0.2)
        assert advice.probabilities == pytest.approx(weights / weights.sum(), abs=1e-9)


def test_a_rule_sees_what_a_hand_calculation_gives():
    seen = []

    def rule(update):
        seen.append((update.iteration, update.player, update.values, update.instant))
        update.strategy[:] = update.instant

    cf.Run(cf.Game.from_matrix([[3, -1], [-2, 1]]), rule=rule).train(1)
    # The rows earn 1 and -1/2 against equal columns, and the columns then meet the first row.
    found = [(t, player, list(values), list(instant)) for t, player, values, instant in seen]
    assert found == [(1, 0, [1, -0.5], [0.75, -0.75]), (1, 1, [-3, 1], [-2, 2])]


def test_a_rule_resumes_with_its_memory_even_from_within_an_iteration():
    rule, failures = MagneticMirrorDescent(), [KeyError("mine")]

    def failing(update):
        rule(update)
        if (update.iteration, update.player) == (5, 1) and failures:
            raise failures.pop()

    failing.needs_reach = True
    digest = cf.Run("leduc", rule=rule).train(10).digest
    run = cf.Run("leduc", rule=failing)
    with pytest.raises(KeyError, match="mine"):
        run.train(10)
    assert run.iterations == 4
    run.save("run.cfr")
    assert run.train(10).digest == digest
    assert cf.Run.resume("run.cfr", rule=rule).train(10).digest == digest
    assert cf.Strategy.open("run.cfr").evaluate().exploitability > 0
    with pytest.raises(cf.InputError, match="rule"):
        cf.Run.resume("run.cfr").train(10)


def test_a_released_checkpoint_of_a_rule_on_an_imported_game_resumes():
    """The sample has ten iterations of the CFR+ example. It must never be written again."""
    spiel, sample = pyspiel.load_game("kuhn_poker"), Path(__file__).with_name("rule.cfr")
    game, solver = cf.Game.from_openspiel(spiel), pyspiel.CFRPlusSolver(spiel)
    for _ in range(10):
        solver.evaluate_and_update_policy()
    expected = pytest.approx(pyspiel.nash_conv(spiel, solver.average_policy()), abs=1e-9)
    assert cf.Strategy.open(sample, game).evaluate().nash_conv == expected
    run = cf.Run.resume(sample, game, rule=cfr_plus)
    assert run.iterations == 10
    assert run.train(20).digest == cf.Run(game, rule=cfr_plus).train(20).digest


def test_a_lock_holds_under_a_rule():
    Path("lock.csv").write_text("infoset,action\n0p,pass\n")
    runs = [cf.Run("kuhn", lock="lock.csv", **options) for options in ({"rule": cfr_plus}, {})]
    for run in runs:
        run.train(50)
    assert_same_strategies(*runs)
    assert list(runs[0].strategy().table()["0p"]) == [1, 0]


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        (lambda update: setattr(update, "strategy", np.ones(3)), "shape"),
        (lambda update: setattr(update, "regrets", "many"), "no numbers"),
        (lambda update: update.strategy.fill(np.nan), "not finite"),
        (lambda update: setattr(update, "average_weight", -1), "below zero"),
        (lambda update: update.instant, "returns nothing"),
        (lambda update: update.reach, "needs_reach"),
        (MagneticMirrorDescent, "instance"),
        ("cfr+", "must be a function"),
    ],
)
def test_a_faulty_rule_is_refused(rule, reason):
    with pytest.raises(cf.InputError, match=reason):
        cf.Run("kuhn", rule=rule).train(3)


@pytest.mark.parametrize("algorithm", ["cfr", "mccfr"])
def test_the_last_iterate_is_regret_matching_on_the_regrets(algorithm):
    run = cf.Run("leduc", algorithm)
    run.train(5)
    regrets, last = run.regrets(), run.strategy(current=True)
    table = last.table()
    np.testing.assert_allclose(regrets.normalise(regrets.values), table.values, atol=1e-15)
    assert (len(table), table.offsets[0], table.offsets[-1]) == (936, 0, len(table.values))
    for at in range(0, len(table), 97):
        advice = last.query(table.keys[at], values=False)
        assert (advice.player, tuple(advice.actions)) == (table.players[at], table.actions[at])
        assert list(table.values[table.offsets[at] : table.offsets[at + 1]]) == advice.probabilities


def test_the_sums_and_maxima_of_sets_are_those_of_a_loop():
    generator = np.random.default_rng(0)
    sizes = generator.integers(1, 6, 50)
    sets = cf.Infosets([0] * 50, [str(at) for at in range(50)], [["a"] * size for size in sizes])
    array = generator.normal(size=sizes.sum())
    for span in map(sets.span, sets.keys):
        assert sets.sum(array)[span] == pytest.approx(array[span].sum())
        assert all(sets.max(array)[span] == array[span].max())


def test_tables_by_key():
    table = cf.Strategy.open("uniform", cf.Game.from_matrix([[1, 2, 3], [4, 5, 6]])).table()
    assert list(table[0, "1"]) == [0.5, 0.5] and len(table[1, "1"]) == 3
    for key, reason in ("1", "several players"), ("2", "no information set"):
        with pytest.raises(cf.InputError, match=reason):
            table[key]
    run = cf.Run(RIVER)
    run.train(3)
    strategy = run.strategy()
    expected = pytest.approx(strategy.query(hand="KhKd").probabilities, abs=1e-7)
    assert list(strategy.table()[":KhKd:KsTh7d4c2s"]) == expected
    with pytest.raises(cf.InputError, match="no regrets"):
        run.regrets()
    with pytest.raises(cf.InputError, match="too large"):
        cf.Strategy.open("uniform", "holdem").table()


def test_a_comparison_takes_rules_labels_and_imported_games():
    game = cf.Game.from_openspiel("kuhn_poker")
    methods = {"=<mine>, again": cfr_plus, "steep": {"algorithm": "cfr+", "gamma": 3}}
    found = cf.compare(game, methods, iterations=50)
    for run, gamma in zip(found.runs, (1, 3), strict=True):
        expected = cf.Run(game, "cfr+", gamma=gamma).train(50).exploitability
        assert run.points[-1].exploitability == pytest.approx(expected, abs=1e-12)
    found.save("all.csv")
    assert Path("all.csv").read_text().splitlines()[1].startswith('"\'=<mine>, again",0,1,')
    assert "=&lt;mine&gt;, again" in found._repr_svg_()
