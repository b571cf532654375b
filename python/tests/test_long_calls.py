"""Long calls let other threads run, show their progress, and stop on Ctrl-C."""

import _thread
import io
import multiprocessing
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from cfr_plus import cfr_plus

import counterfold as cf
from counterfold import _progress

TURN = cf.Game("holdem", board="KsTh7d4c", oop="88+", ip="AK,QJs")


class Terminal(io.StringIO):
    """Standard error, at which a user presses Ctrl-C once progress shows."""

    def __init__(self, is_terminal=True):
        super().__init__()
        self.is_terminal, self.has_pressed = is_terminal, False

    def isatty(self):
        return self.is_terminal

    def write(self, text):
        written = super().write(text)
        if not self.has_pressed:
            self.has_pressed = True
            threading.Timer(0.01, _thread.interrupt_main).start()
        return written


@pytest.fixture
def watch(monkeypatch):
    def start(**options):
        monkeypatch.setattr(_progress, "DELAY_SECONDS", 0)
        monkeypatch.setattr(sys, "stderr", Terminal(**options))
        return sys.stderr

    return start


@pytest.mark.parametrize(
    ("game", "options"),
    [("leduc", {}), ("leduc", {"algorithm": "mccfr"}), ("leduc", {"rule": cfr_plus}), (TURN, {})],
)
def test_ctrl_c_leaves_the_run_intact_and_saved(watch, game, options):
    run, terminal = cf.Run(game, **options), watch()
    with pytest.raises(KeyboardInterrupt):
        run.train(time=60, out="run.cfr")
    assert "Training: " in terminal.getvalue() and " iterations, " in terminal.getvalue()
    total = run.iterations + 3
    resumed = cf.Run.resume("run.cfr", rule=options.get("rule"))
    unbroken = cf.Run(game, **options).train(total).digest
    assert run.train(total, out="run.cfr").digest == resumed.train(total).digest == unbroken


def test_ctrl_c_stops_an_import_and_an_export(watch):
    terminal = watch()
    with pytest.raises(KeyboardInterrupt):
        cf.Game.from_openspiel("leduc_poker(players=3)")
    assert "Importing: " in terminal.getvalue()
    strategy = cf.Strategy.open("uniform", "flop-holdem")
    watch()
    with pytest.raises(KeyboardInterrupt):
        strategy.export("all.csv", history="rc/", force=True)
    assert not Path("all.csv").exists()


def test_ctrl_c_stops_a_comparison_which_promises_no_end(watch):
    terminal = watch()
    with pytest.raises(KeyboardInterrupt):
        cf.compare("leduc", ["cfr", "cfr+"], iterations=1e12)
    assert terminal.getvalue() and "left" not in terminal.getvalue()


def test_progress_shows_in_a_notebook_but_not_in_a_pipe(watch, monkeypatch):
    run, pipe = cf.Run("leduc"), watch(is_terminal=False)
    assert run.train(time=0.25).stopped == "time" and pipe.getvalue() == ""
    monkeypatch.setitem(sys.modules, "ipykernel", sys)
    assert run.train(time=0.25, progress=False).stopped == "time" and pipe.getvalue() == ""
    with pytest.raises(KeyboardInterrupt):
        run.train(time=60)
    assert "exploitability" in pipe.getvalue()


def test_another_thread_runs_during_training_and_finds_the_run_busy():
    run = cf.Run("leduc")
    with ThreadPoolExecutor() as pool:
        training = pool.submit(run.train, time=0.5, log="log.csv")
        while not Path("log.csv").exists():
            assert not training.done()
        with pytest.raises(cf.Error, match="busy"):
            run.strategy()
    assert training.result().iterations == run.iterations > 0


def digest_of_turn(_):
    return cf.Run(TURN).train(3).digest


@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks its workers")
def test_forked_workers_train_after_their_parent_has():
    expected = digest_of_turn(0)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(digest_of_turn, range(2)).get(60) == [expected] * 2
