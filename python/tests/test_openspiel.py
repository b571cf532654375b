"""OpenSpiel's games and policies. Every expected figure is OpenSpiel's own, computed here."""

import pickle
import random
from statistics import mean

import numpy as np
import pyspiel
import pytest
from open_spiel.python import policy as policies
from open_spiel.python.algorithms import cfr, discounted_cfr, exploitability
from python_game import PythonGame

import counterfold as cf

GOOFSPIEL = "goofspiel(imp_info=True,num_cards=3,points_order=descending)"
SMALL_GAMES = [
    "kuhn_poker(players=3)",
    "liars_dice(dice_sides=3)",
    "tiny_hanabi",
    "lewis_signaling",
    "first_sealed_auction(max_value=4)",
    "python_kuhn_poker",
    "nim(pile_sizes=1;2;3)",
    "trade_comm(num_items=2)",
    # These are simultaneous, and Oshi-Zumo gives both players the same strings.
    GOOFSPIEL,
    "goofspiel(num_cards=3)",
    "oshi_zumo(coins=4,size=1,min_bid=1)",
    "matrix_brps",
    "matching_pennies_3p",
    "blotto(coins=5,fields=3)",
]
LARGER_GAMES = [
    "leduc_poker",
    "leduc_poker(players=3,suit_isomorphism=True)",
    "sheriff",
    "battleship(board_width=2,board_height=2,ship_sizes=[2],ship_values=[1],num_shots=3)",
    "dark_hex(num_rows=2,num_cols=2)",
    "universal_poker(betting=limit,numRanks=3,numSuits=2,blind=1 1,raiseSize=2 4,maxRaises=1 1)",
    "python_liars_poker(hand_length=1,num_digits=2)",
]


def turn_based(game):
    is_simultaneous = game.get_type().dynamics == pyspiel.GameType.Dynamics.SIMULTANEOUS
    return pyspiel.convert_to_turn_based(game) if is_simultaneous else game


def close(expected):
    return pytest.approx(expected, abs=1e-9, rel=0)


def trained(game, iterations=10, **options):
    run = cf.Run(game, **options)
    run.train(iterations)
    return run.strategy()


@pytest.mark.parametrize("name", SMALL_GAMES + LARGER_GAMES)
def test_policies_go_both_ways_with_the_same_nash_conv(name):
    game = cf.Game.from_openspiel(name)
    strategy = trained(game)
    ours, spiel = strategy.to_openspiel(), pyspiel.load_game(name)
    assert strategy.evaluate().nash_conv == close(pyspiel.nash_conv(turn_based(spiel), ours))
    if name in SMALL_GAMES:
        assert strategy.evaluate().nash_conv == close(exploitability.nash_conv(spiel, ours))

    theirs = pyspiel.GetRandomPolicy(turn_based(spiel), 1, -1)
    expected = pyspiel.nash_conv(turn_based(spiel), theirs)
    assert cf.Strategy.from_openspiel(game, theirs).evaluate().nash_conv == close(expected)


@pytest.mark.parametrize("seed", range(12))
def test_random_games_written_in_python(seed):
    spiel = PythonGame(seed, players=1 + seed % 3, simultaneous=seed >= 6)
    strategy = trained(cf.Game.from_openspiel(spiel), 3)
    expected = pyspiel.nash_conv(turn_based(spiel), strategy.to_openspiel())
    assert strategy.evaluate().nash_conv == close(expected)


@pytest.mark.parametrize(
    ("name", "params"),
    [
        ("kuhn", {"players": 3}),
        ("leduc", {}),
        ("liars-dice", {"sides": 3}),
        ("goofspiel", {"cards": 4}),
    ],
)
def test_built_in_games_pass_policies_too(name, params):
    strategy = trained(cf.Game(name, **params))
    ours = strategy.to_openspiel()
    spiel = turn_based(ours.game)
    assert strategy.evaluate().nash_conv == close(pyspiel.nash_conv(spiel, ours))
    theirs = pyspiel.GetRandomPolicy(spiel, 1, -1)
    back = cf.Strategy.from_openspiel(strategy.game, theirs)
    assert back.evaluate().nash_conv == close(pyspiel.nash_conv(spiel, theirs))


@pytest.mark.parametrize("name", ["kuhn_poker", GOOFSPIEL])
def test_every_kind_of_policy_is_read(name):
    spiel = pyspiel.load_game(name)
    game, in_turns = cf.Game.from_openspiel(spiel), turn_based(spiel)
    solvers = cfr.CFRSolver(in_turns), pyspiel.CFRPlusSolver(in_turns)
    for solver in solvers * 3:
        solver.evaluate_and_update_policy()
    noisy = policies.TabularPolicy(spiel).copy_with_noise(1, 1, np.random.RandomState(0))
    for policy in noisy, policies.FirstActionPolicy(spiel), solvers[0].average_policy():
        expected = exploitability.nash_conv(policy.game, policy)
        assert cf.Strategy.from_openspiel(game, policy).evaluate().nash_conv == close(expected)
    for policy in solvers[1].average_policy(), solvers[1].tabular_average_policy():
        expected = pyspiel.nash_conv(in_turns, policy)
        assert cf.Strategy.from_openspiel(spiel, policy).evaluate().nash_conv == close(expected)
    for policy in noisy.to_dict(), policies.python_policy_to_pyspiel_policy(noisy):
        found = cf.Strategy.from_openspiel(game, policy).evaluate().nash_conv
        assert found == close(exploitability.nash_conv(spiel, noisy))


@pytest.mark.parametrize("name", ["kuhn_poker", GOOFSPIEL])
def test_our_policy_serves_in_every_form(name):
    strategy = trained(cf.Game.from_openspiel(name))
    policy, expected = strategy.to_openspiel(), close(strategy.evaluate().nash_conv)
    in_turns = turn_based(policy.game)
    assert exploitability.nash_conv(policy.game, policy.to_tabular()) == expected
    assert 2 * exploitability.exploitability(in_turns, policy) == expected
    assert pyspiel.nash_conv(in_turns, policy.to_dict()) == expected
    assert pyspiel.nash_conv(in_turns, pickle.loads(pickle.dumps(policy))) == expected
    returns = pyspiel.expected_returns(policy.game.new_initial_state(), policy, -1, True)
    assert returns == close(strategy.evaluate().value)


def test_cfr_plus_follows_openspiels_path():
    spiel = pyspiel.load_game("leduc_poker")
    solver = pyspiel.CFRPlusSolver(spiel)
    for _ in range(20):
        solver.evaluate_and_update_policy()
    found = cf.Run(cf.Game.from_openspiel(spiel)).train(20)
    assert found.nash_conv == close(pyspiel.nash_conv(spiel, solver.average_policy()))


def test_exponents_and_the_last_iterate_are_openspiels():
    spiel, exponents = pyspiel.load_game("kuhn_poker"), {"alpha": 0.8, "beta": -0.5, "gamma": 3}
    solver, run = discounted_cfr.DCFRSolver(spiel, **exponents), cf.Run("kuhn", "dcfr", **exponents)
    for _ in range(30):
        solver.evaluate_and_update_policy()
    run.train(30)
    for current, policy in (False, solver.average_policy()), (True, solver.current_policy()):
        expected = exploitability.nash_conv(spiel, policy)
        assert run.strategy(current).evaluate().nash_conv == close(expected)


def test_outcome_sampling_converges_as_openspiels_does():
    spiel, seeds = pyspiel.load_game("kuhn_poker"), range(40)

    def theirs(seed):
        solver = pyspiel.OutcomeSamplingMCCFRSolver(spiel, 0.6, seed)
        for _ in range(3000):
            solver.run_iteration()
        return pyspiel.nash_conv(spiel, solver.average_policy(), True)

    ours = [cf.Run("kuhn", "mccfr-outcome", seed=seed).train(3000).nash_conv for seed in seeds]
    # A run deviates by about a third of the mean, so this is over three standard errors.
    assert mean(ours) == pytest.approx(mean(map(theirs, seeds)), rel=0.25)


def test_an_imported_game_resumes_solves_and_is_queried_by_its_own_strings():
    game = cf.Game.from_openspiel("kuhn_poker")
    run = cf.Run(game, "mccfr")
    run.train(10, out="run.cfr")
    resumed = cf.Run.resume("run.cfr", game=cf.Game.from_openspiel("kuhn_poker"))
    assert resumed.train(500, out="run.cfr").digest == run.train(500).digest
    for current in False, True:
        saved = cf.Strategy.open("run.cfr", game, current=current)
        assert saved.evaluate() == run.strategy(current).evaluate()
    advice = run.strategy().query("2b")
    assert (advice.player, advice.actions) == (1, ["Pass", "Bet"])
    assert advice.beliefs.histories == ["Deal:0 Deal:2 Bet", "Deal:1 Deal:2 Bet"]
    # Kuhn (1950).
    assert cf.solve(game).value * 18 == -1

    with pytest.raises(cf.InputError, match="game="):
        cf.Run.resume("run.cfr")
    with pytest.raises(cf.InputError, match="another game"):
        cf.Run.resume("run.cfr", game=cf.Game.from_openspiel("kuhn_poker(players=3)"))


@pytest.mark.parametrize("suffix", ["json", "csv"])
def test_an_export_keeps_strings_of_several_lines(suffix):
    game = cf.Game.from_openspiel(GOOFSPIEL)
    strategy = trained(game)
    strategy.export(f"policy.{suffix}")
    back = cf.Strategy.open(f"policy.{suffix}", game)
    assert back.evaluate().nash_conv == close(strategy.evaluate().nash_conv)


@pytest.mark.parametrize(
    ("game", "reason"),
    [
        ("chess", "too large"),
        ("phantom_ttt", "too large"),
        ("goofspiel", "too large"),
        ("pig", "no information state"),
        ("mfg_crowd_modelling", "mean-field"),
        ("tarok", "samples chance"),
        ("no_such_game", "has no game"),
        ("kuhn_poker(ranks=3)", "cannot load"),
        (3, "must be a `pyspiel.Game`"),
        (PythonGame(fault="endless"), "never to end"),
        (PythonGame(fault="one key"), "in one history"),
        (PythonGame(fault="returns"), "one return for each player"),
        (PythonGame(fault="raises"), "ZeroDivisionError"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_games_are_refused_with_the_reason(game, reason):
    with pytest.raises(cf.InputError, match=reason):
        cf.Game.from_openspiel(game, memory="8G")


def test_the_memory_limit_refuses_only_what_does_not_fit():
    with pytest.raises(cf.InputError, match="too large.*`memory`"):
        cf.Game.from_openspiel("leduc_poker", memory="500K")
    assert cf.Game.from_openspiel("leduc_poker", memory="2M").info().infosets == [468, 468]


def test_imperfect_recall_is_refused_by_training():
    game = cf.Game.from_openspiel("liars_dice_ir(dice_sides=3)")
    assert game.info().perfect_recall is False
    with pytest.raises(cf.InputError, match="imperfect recall"):
        cf.Run(game)


def test_a_policy_that_does_not_fit_is_refused():
    spiel = pyspiel.load_game("kuhn_poker")
    game, whole = cf.Game.from_openspiel(spiel), policies.TabularPolicy(spiel).to_dict()
    key = random.Random(0).choice(list(whole))
    cases = [
        (whole | {key: []}, "no probabilities"),
        (whole | {key: [(0, 0.5), (1, 0.6)]}, "sum to 1"),
        (whole | {key: [(0, float("nan")), (1, 1)]}, "sum to 1"),
        (whole | {key: [(0, 0.5), (7, 0.5)]}, "the action 7"),
        (policies.TabularPolicy(spiel, players=[0]), "player 1"),
        (pyspiel.UniformRandomPolicy(pyspiel.load_game("leduc_poker")), "for this game"),
        ("uniform", "must be one of OpenSpiel's"),
    ]
    for policy, reason in cases:
        with pytest.raises(cf.InputError, match=reason):
            cf.Strategy.from_openspiel(game, policy)
    for other in cf.Game("leduc", ranks=4), cf.Game("chicken"):
        with pytest.raises(cf.InputError, match="OpenSpiel has no such game"):
            cf.Strategy.open("uniform", other).to_openspiel()
