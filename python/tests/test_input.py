"""Matrices, files, and input that is wrong."""

import contextlib
import inspect
import pickle
import warnings
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import linprog

import counterfold as cf


@pytest.mark.parametrize("seed", range(5))
def test_a_matrix_has_the_value_that_scipy_finds(seed):
    generator = np.random.default_rng(seed)
    A = generator.normal(size=generator.integers(1, 7, 2))
    # With positive payoffs, the least sum of x for which x A >= 1 is one over the value.
    program = linprog(np.ones(len(A)), A_ub=-(A + 10).T, b_ub=-np.ones(A.shape[1]))
    solution = cf.solve(cf.Game.from_matrix(A))
    assert float(solution.value) == pytest.approx(1 / program.fun - 10)
    rows = solution.strategy[0]
    assert rows.player == 0 and sum(rows.probabilities) == 1
    assert min(np.array(rows.probabilities, float) @ A) == pytest.approx(solution.value)


def test_payoffs_are_exact():
    payoffs = [
        Fraction(1, 3),
        0.1,
        np.float64(-1e-20),
        Decimal("2.5"),
        10**30 + 1,
        np.int8(-3),
        True,
    ]
    for payoff in payoffs:
        exact = Fraction(1) if payoff is True else Fraction(str(payoff))
        assert cf.solve(cf.Game.from_matrix([[payoff]])).values == [exact, -exact]


def test_a_bimatrix_has_the_three_equilibria_of_the_battle_of_the_sexes():
    game = cf.Game.from_matrix([[3, 0], [0, 2]], np.array([[2, 0], [0, 3]]))
    values = sorted(one.values for one in cf.solve(game, equilibria="all").equilibria)
    assert values == [[Fraction(6, 5)] * 2, [2, 3], [3, 2]]
    with pytest.warns(cf.Note, match="promises no equilibrium") as notes:
        cf.Run(game)
    assert notes[0].filename == __file__


def test_no_file_is_replaced_unasked_but_a_runs_own():
    Path("game.csv").write_text("1,-1\n-1,2\n")
    run, other = cf.Run("game.csv"), cf.Run("kuhn")
    run.train(5, out="run.cfr", log="log.csv")
    run.train(10, out="run.cfr", log="log.csv")
    run.save("./run.cfr")
    assert Path("log.csv").read_text().splitlines()[-1].startswith("10,")
    cf.Run.resume("run.cfr").save("run.cfr")
    strategy = cf.Strategy.open("run.cfr")
    strategy.export("all.json")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    for write in (
        lambda: other.save("run.cfr"),
        lambda: other.train(1, out="run.cfr"),
        lambda: other.train(1, log="log.csv"),
        # Another run has written it since.
        lambda: run.save("run.cfr"),
        lambda: strategy.export("all.json"),
        lambda: run.save("game.csv", force=True),
        lambda: run.strategy().export("game.csv", force=True),
        lambda: cf.compare("game.csv", "cfr", iterations=1).save("game.csv", force=True),
    ):
        with pytest.raises(cf.InputError):
            write()
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
    other.save("run.cfr", force=True)
    assert cf.Run.resume("run.cfr").game.name == "kuhn"


def test_each_way_to_stop():
    run = cf.Run("kuhn", memory=2**30, seed=np.int64(3))
    assert run.train(iterations=1e2, eval_every=25).stopped == "iterations"
    assert [point.iteration for point in run.history] == [25, 50, 75, 100]
    with pytest.warns(cf.Note, match="nothing was trained"):
        run.train(iterations=100)
    assert run.train(target=np.float64(1e-4)).exploitability <= 1e-4
    result = run.train(time=timedelta(milliseconds=5))
    assert result["stopped"] == "time" and pickle.loads(pickle.dumps(result)) == result


def uniform(game="kuhn"):
    return cf.Strategy.open("uniform", game)


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (lambda: cf.Game("ledu"), "leduc"),
        (lambda: cf.Game("leduc", rank=3), "ranks"),
        (lambda: cf.Game("leduc", ranks=1), "from 2"),
        (lambda: cf.Game("missing.efg"), "missing.efg"),
        (lambda: cf.Game("run.cfr"), "Run.resume"),
        (lambda: cf.Game.from_matrix([[1, 2], [3]]), "rows of one length"),
        (lambda: cf.Game.from_matrix([[]]), "shape"),
        (lambda: cf.Game.from_matrix([[1, np.nan]]), r"A\[0\]\[1\]"),
        (lambda: cf.Game.from_matrix([[1, 2]], [[1], [2]]), "the same"),
        (lambda: cf.Run("kuhn", "dcrf"), "dcfr"),
        (lambda: cf.Run("kuhn", "cfr", alpha=1), "`alpha`"),
        (lambda: cf.Run("kuhn", "cfr", rule=print), "not both"),
        (lambda: cf.Run("kuhn", threads=0), "`threads`"),
        (lambda: cf.Run("kuhn", device="cuda"), "cuda"),
        (lambda: cf.Run("flop-holdem", memory="100M"), "`memory`"),
        (lambda: cf.Run("kuhn").train(iterations=-1), "`iterations`"),
        (lambda: cf.Run("kuhn").train(target=0), "above zero"),
        (lambda: cf.Run("kuhn").train(time="soon"), "`time`"),
        (lambda: cf.Run.resume(__file__), "test_input.py"),
        (lambda: cf.Strategy.open("uniform"), "`game='leduc'`"),
        (lambda: uniform().query("0", player=1), "counts players from 1"),
        (lambda: uniform().query("0", history="p"), "`infoset`"),
        (lambda: uniform().versus(uniform("leduc")), "another game"),
        (lambda: cf.solve("kuhn", method="simplex"), "sequence-form"),
        (lambda: cf.compare("kuhn", ["cfr", "dcrf"], iterations=1e15), "dcfr"),
        (lambda: cf.compare("kuhn", ["cfr", "cfr"]), "one name"),
        (lambda: cf.compare("kuhn", ["cfr"], iterations=0), "`iterations=1`"),
    ],
)
def test_bad_input_is_a_value_error_that_names_the_remedy(call, reason):
    with pytest.raises(ValueError, match=reason) as caught:
        call()
    assert isinstance(caught.value, cf.Error) and "‹" not in str(caught.value)


ODD_VALUES = [
    None,
    -1,
    0,
    2.5,
    float("nan"),
    10**30,
    "",
    "\0",
    "\ud800",
    b"x",
    [],
    [[]],
    {1: 2},
    len,
]


def test_no_argument_causes_a_panic_or_a_stray_exception():
    cf.Run("kuhn").save("run.cfr")
    strategy = uniform("leduc")
    calls = [
        (cf.Game, ["leduc"], {}),
        (cf.Game.from_matrix, [[[1]]], {}),
        (cf.Game.from_openspiel, ["matrix_mp"], {}),
        (cf.Game("kuhn").info, [], {}),
        (cf.Run, ["kuhn"], {}),
        (cf.Run.resume, ["run.cfr"], {}),
        (cf.Run("kuhn").train, [], {"iterations": 2, "time": 0.01}),
        (cf.Run("kuhn").save, ["out.cfr"], {}),
        (cf.Run("kuhn").strategy, [], {}),
        (cf.Strategy.open, ["run.cfr"], {}),
        (cf.Strategy.from_openspiel, ["kuhn", {}], {}),
        (strategy.evaluate, [], {}),
        (strategy.query, [], {"hand": "Ks"}),
        (strategy.versus, [strategy], {}),
        (strategy.subgame, ["cc/", "Ks"], {}),
        (strategy.export, ["out.json"], {"force": True}),
        (strategy.report, ["out.svg"], {"force": True}),
        (cf.solve, ["kuhn"], {}),
        (cf.compare, ["kuhn", ["cfr"]], {"iterations": 2}),
    ]
    warnings.simplefilter("ignore", cf.Note)
    for function, args, keywords in calls:
        signature = inspect.signature(function)
        for name, parameter in signature.parameters.items():
            for value in ODD_VALUES:
                bound = signature.bind(*args, **keywords)
                is_keywords = parameter.kind is parameter.VAR_KEYWORD
                odd = {"gamma" if function is cf.compare else "ranks": value}
                bound.arguments[name] = odd if is_keywords else value
                # Only a caller's own rule may raise what it likes.
                is_rule = value is len and name == "algorithms"
                with contextlib.suppress(cf.InputError, *[TypeError] * is_rule):
                    function(*bound.args, **bound.kwargs)
