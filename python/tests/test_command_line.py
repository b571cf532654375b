"""The package and the command line give the same answers, and read each other's files."""

from fractions import Fraction
from pathlib import Path

import pytest
from conftest import ROOT

import counterfold as cf

RIVER = {"board": "KsTh7d4c2s", "oop": "22+,KQ", "ip": "99+,QJs"}
NO_LIMIT = RIVER | {"pot": 50, "stack": 200, "bets": ["50%", "a"], "raises": "3x"}
TURN = cf.Game("nl-holdem", **NO_LIMIT | {"board": "KsTh7d4c", "oop": "KK,77", "ip": "TT,QJs"})
SMALL = str(ROOT / "tests/poker/answers/acpc/short-flop.game")

RUNS = [
    ("leduc", {"ranks": 4}, {}),
    ("kuhn", {"players": 3}, {"algorithm": "pdcfr+", "alpha": 1.5, "gamma": 3}),
    ("goofspiel", {"cards": 3}, {"algorithm": "dcfr", "beta": -1, "updates": "simultaneous"}),
    ("liars-dice", {"sides": 3}, {"algorithm": "mccfr", "seed": 7}),
    ("leduc", {}, {"algorithm": "mccfr-outcome", "seed": 2}),
    ("duel", {"moments": 3}, {"algorithm": "linear"}),
    (str(ROOT / "tests/exact/answers/textbook-efg/exercise-2.efg"), {}, {}),
    ("holdem", RIVER, {"precision": "i16"}),
    ("nl-holdem", NO_LIMIT, {"threads": 1}),
    (SMALL, {}, {"buckets": 3, "seed": 1}),
]


def words(name, params, options=None):
    typed = {k: ",".join(v) if isinstance(v, list) else v for k, v in params.items()}
    flags = [f"--{key}={value}" for key, value in (options or {}).items()]
    return " ".join([name, *(f"-p {key}={value}" for key, value in typed.items()), *flags])


def from_one(document):
    """A result as the command line gives it, with players counted from 1."""
    if isinstance(document, list):
        return [from_one(item) for item in document]
    if isinstance(document, dict):
        return {k: v + 1 if k == "player" else from_one(v) for k, v in document.items()}
    return str(document) if isinstance(document, Fraction) else document


def assert_same(result, expected):
    found = from_one(result.to_dict())
    # The command line adds a command of its own to a warning.
    if expected.get("warning"):
        expected["warning"] = expected["warning"].partition(". To re-solve")[0]
    keys = [key for key in expected if not key.endswith("seconds") and key != "checkpoint"]
    assert {key: found[key] for key in keys} == {key: expected[key] for key in keys}


@pytest.mark.filterwarnings("ignore:exploitability is not computed")
@pytest.mark.parametrize(("name", "params", "options"), RUNS)
def test_each_engine_trains_alike_and_shares_its_checkpoints(cli, name, params, options):
    run = cf.Run(cf.Game(name, **params), **options)
    first = cli(f"train {words(name, params, options)} --iterations 7 --out theirs.cfr")
    assert_same(run.train(iterations=7), first)
    assert run.save("ours.cfr") == first["digest"]

    digest = run.train(iterations=20).digest
    assert cli("resume ours.cfr --iterations 20")["digest"] == digest
    assert cf.Run.resume("theirs.cfr").train(iterations=20).digest == digest
    for current, flag in (False, ""), (True, "--current"):
        expected = cli(f"exploitability ours.cfr {flag}")
        assert_same(cf.Strategy.open("ours.cfr", current=current).evaluate(), expected)
        in_memory = run.strategy(current=current).evaluate()
        assert in_memory.nash_conv == pytest.approx(expected["nash_conv"], rel=1e-3)


def test_a_re_solve_and_its_split_are_the_same(cli):
    run = cf.Run(cf.Game("leduc"))
    run.train(iterations=5)
    run.save("ours.cfr")
    expected = cli("exploitability ours.cfr --resolve flop --by-street")
    for strategy in cf.Strategy.open("ours.cfr", resolve="flop"), run.strategy(resolve=2):
        assert_same(strategy.evaluate(by_street=True), expected)
    with pytest.raises(ValueError, match="street"):
        run.strategy(resolve="river")


def test_every_built_in_game_is_there(cli):
    assert cf.games() == cli("games")
    for name in (game["name"] for game in cf.games()):
        params = NO_LIMIT if name == "nl-holdem" else {}
        assert_same(cf.Game(name, **params).info(), cli(f"info {words(name, params)}"))


def test_no_limit_is_queried_exported_and_played_alike(cli):
    run = cf.Run(cf.Game("nl-holdem", **NO_LIMIT))
    assert run.train(target="0.1%", out="spot.cfr").exploitability_percent <= 0.1
    strategy = cf.Strategy.open("spot.cfr")
    advice = strategy.query(history="xb25", hand="KhKd")
    assert (advice.player, advice.actions) == (0, ["fold", "call", "raise 75"])
    assert_same(advice, cli("query spot.cfr --history xb25 --hand KhKd --ranges"))
    assert_same(strategy.query(), cli("query spot.cfr --ranges"))

    listed = strategy.export("ours.csv", history="x")
    assert listed == cli("export spot.cfr --history x --out theirs.csv")["infosets"]
    assert Path("ours.csv").read_bytes() == Path("theirs.csv").read_bytes()
    caller = cf.Strategy.open("always-call", strategy.game)
    assert_same(strategy.versus(caller), cli("match spot.cfr always-call"))
    strategy.report("ours.html")
    cli("report spot.cfr --out theirs.html")
    assert Path("ours.html").read_bytes() == Path("theirs.html").read_bytes()


def test_combos_categories_runouts_and_exported_values_are_the_same(cli):
    cf.Run(TURN).train(iterations=100, out="turn.cfr")
    strategy = cf.Strategy.open("turn.cfr")
    advice = strategy.query(history="x", combos=True, categories=True)
    assert_same(advice, cli("query turn.cfr --history x --combos --categories --ranges"))
    assert sum(combo.weight for combo in advice.combos) == pytest.approx(1)
    advice = strategy.query(history="xx", runouts=True)
    assert_same(advice, cli("query turn.cfr --history xx --runouts --ranges"))
    assert len(advice.runouts) == 48
    strategy.export("ours.json", street="turn", values=True)
    cli("export turn.cfr --street turn --values --out theirs.json")
    assert Path("ours.json").read_bytes() == Path("theirs.json").read_bytes()


def test_a_subgame_is_that_of_train_from(cli):
    cf.Run(TURN).train(iterations=3, out="turn.cfr")
    river = cf.Strategy.open("turn.cfr").subgame("xx/", "KsTh7d4c2s", bets=[25, 100])
    line = "nl-holdem --from turn.cfr --history xx/ --board KsTh7d4c2s -p bets=25,100"
    assert_same(cf.Run(river).train(iterations=5), cli(f"train {line} --iterations 5 --no-save"))


def test_locks_and_files_of_parameters_mean_the_same(cli):
    Path("lock.csv").write_text("history,range,action\n,KQ,check\n")
    Path("spot.toml").write_text('board = "KsTh7d4c2s"\nip = "AA"\n')
    Path("oop.txt").write_text("22+,KQ\n")
    game = cf.Game("holdem", params="spot.toml", oop=Path("oop.txt"), ip="99+")
    line = "holdem --params spot.toml -p oop=@oop.txt -p ip=99+ --lock lock.csv"
    result = cf.Run(game, lock="lock.csv").train(iterations=10)
    assert result.locked
    assert_same(result, cli(f"train {line} --iterations 10 --no-save"))


@pytest.mark.parametrize("name", ["kuhn", "beer-quiche", "market-entry", "chicken"])
def test_solutions_are_the_same(cli, name):
    assert_same(cf.solve(name), cli(f"solve {name}"))
    if name != "kuhn":
        assert_same(cf.solve(name, equilibria="all"), cli(f"solve {name} --equilibria all"))


def test_a_matrix_trains_as_its_csv_file_does(cli):
    Path("matrix.csv").write_text("3,-1,0.5\n-2,1,0.25\n")
    run = cf.Run(cf.Game.from_matrix([[3, -1, 0.5], [-2, 1, 0.25]]))
    digest = run.train(iterations=50, out="run.cfr").digest
    assert cli("train matrix.csv --iterations 50 --no-save")["digest"] == digest
    assert cli("info run.cfr")["digest"] == digest


def test_comparisons_are_the_same(cli):
    found = cf.compare("leduc", ["dcfr", "mccfr"], iterations=30, seeds=[1, 2], current=True)
    line = "compare leduc --algorithm dcfr,mccfr --iterations 30 --seed 1..2 --current"
    expected = cli(f"{line} --against nodes --out theirs.svg")["runs"]
    for ours, theirs in zip(found.runs, expected, strict=True):
        assert (ours.algorithm, ours.seed) == (theirs["algorithm"], theirs["seed"])
        for point, other in zip(ours.points, theirs["points"], strict=True):
            assert_same(point, other)
    found.save("ours.svg", against="nodes")
    assert Path("ours.svg").read_bytes() == Path("theirs.svg").read_bytes()
