"""Strategies, and the questions that they answer."""

from __future__ import annotations

import json
import os
import tempfile
from typing import TYPE_CHECKING, Any

from . import _core
from ._errors import Error, InputError
from ._files import Path, existing
from ._game import Game, as_game, param_text
from ._progress import shown
from ._results import Advice, Evaluation, Matchup, read
from ._tables import Table

if TYPE_CHECKING:
    from ._openspiel.policy import Policy


def stored_game(holder: _core.Run | _core.Strategy) -> Game:
    """The game of what was opened without one."""
    if (core := holder.game()) is None:
        raise Error("the file opened with no game, which is a bug")
    return Game._of(core)


class Strategy:
    """A way to play every seat of one game, from `Run.strategy`, `open` or `from_openspiel`."""

    _inner: _core.Strategy
    _game: Game
    _inputs: list[str]

    def __init__(self, *_: object) -> None:
        raise InputError("get a strategy from `Run.strategy`, `Strategy.open` or `from_openspiel`")

    @classmethod
    def _of(cls, core: _core.Strategy, game: Game, inputs: list[str]) -> Strategy:
        strategy = cls.__new__(cls)
        strategy._inner, strategy._game, strategy._inputs = core, game, inputs
        return strategy

    @classmethod
    def open(
        cls,
        source: Path,
        game: Game | Path | None = None,
        *,
        current: bool = False,
        resolve: str | int | None = None,
        encoding: str | None = None,
        threads: int | None = None,
        memory: int | str | None = None,
    ) -> Strategy:
        """Opens a checkpoint, or a strategy in JSON or CSV.

        Args:
            source: The file, or "uniform", "always-fold", "always-call" or "always-raise".
            game: Needed for those names, and for a file that does not hold its game.
            current: Takes a checkpoint's last iterate, not its average.
            resolve: In heads-up poker, the street from which to play a safe re-solve, such as "turn".
        """
        given = None if game is None else as_game(game)
        options: dict[str, object] = {"source": source, "current": current, "encoding": encoding}
        with shown("Loading") as show:
            options |= {"resolve": resolve, "threads": threads, "memory": memory, "progress": show}
            core = _core.Strategy.open(given._inner if given else None, options)
        own = given or stored_game(core)
        return cls._of(core, own, own._inputs + existing(source))

    @classmethod
    def from_openspiel(cls, game: Any, policy: Any) -> Strategy:
        """Copies a policy of OpenSpiel's.

        Args:
            game: A `Game` that `to_openspiel` takes, or OpenSpiel's own, which is then imported.
            policy: One from `open_spiel.python` or from `pyspiel`, or a dictionary from information
                state strings to `(action, probability)` pairs. For a simultaneous game it may also
                be a policy for the turn-based version.
        """
        is_ours = isinstance(game, Game | str | os.PathLike)
        own = as_game(game) if is_ours else Game.from_openspiel(game)
        bridge, layout = own._openspiel(), cls.open("uniform", own).table()
        with shown("Reading the policy", unit="information sets") as show:
            rows = zip(layout.players.tolist(), layout.keys, bridge.read(policy, show), strict=True)
        items = [{"player": p + 1, "infoset": key, "probabilities": row} for p, key, row in rows]
        with tempfile.TemporaryDirectory() as folder:
            path = os.path.join(folder, "policy.json")
            with open(path, "w", encoding="utf-8") as file:
                file.write(json.dumps(items, ensure_ascii=False))
            return cls.open(path, own, encoding="utf-8")

    def to_openspiel(self) -> Policy:
        """A copy that both `open_spiel.python` and `pyspiel` take as a policy.

        The game must come from OpenSpiel, or be a built-in one that it has too: "kuhn", "leduc"
        with three ranks, "liars-dice", "goofspiel" or "tic-tac-toe". `policy.game` is OpenSpiel's.
        """
        return self._game._openspiel().policy(self.table())

    @property
    def game(self) -> Game:
        """The game that it plays."""
        return self._game

    def evaluate(
        self,
        *,
        losses: int | None = None,
        sample: int | None = None,
        seed: int = 0,
        by_street: bool = False,
        progress: bool | None = None,
    ) -> Evaluation:
        """Scores the strategy by exact best responses.

        Args:
            losses: How many of its worst information sets to list. By default ten, if that is quick.
            sample: In heads-up poker, estimates the score from this many flops, drawn by `seed`.
            by_street: In heads-up poker, splits the exploitability by street.
        """
        with shown("Scoring", progress, "flops") as show:
            options = {"losses": losses, "sample": sample, "seed": seed, "progress": show}
            return read(Evaluation, self._inner.evaluate(options | {"by_street": by_street}))

    def query(
        self,
        infoset: str | None = None,
        *,
        player: int | None = None,
        history: str | None = None,
        board: str | None = None,
        hand: str | None = None,
        values: bool | None = None,
        combos: bool = False,
        categories: bool = False,
        runouts: bool = False,
    ) -> Advice:
        """What the strategy does at one place, and what each action is worth there.

        Args:
            infoset: In any game, a key, as `table().keys` lists them.
            player: Whose set it is, where several players have that key.
            history: In poker, the betting so far, such as "rc/" or "xb30".
            board: In poker, the whole board so far, such as "Td9d6h".
            hand: In poker, that of the player to act, such as "AsKs", "98s" or "top pair". By
                default the answer is for the whole range.
            values: Whether to compute them. By default they come if that takes only seconds.
            combos: In heads-up poker, lists each hand of the range.
            categories: Sums the range up by made hands and draws.
            runouts: At a history that ends a street, lists what each next card changes.
        """
        options: dict[str, object] = {"infoset": infoset, "player": player, "values": values}
        options |= {"combos": combos, "categories": categories, "runouts": runouts}
        with shown("Querying") as show:
            options |= {"history": history, "board": board, "hand": hand, "progress": show}
            return read(Advice, self._inner.query(options))

    def table(self) -> Table:
        """Every probability in one flat array, with each information set's key and offset."""
        with shown("Copying") as show:
            return Table(self._inner.table({"progress": show}))

    def versus(self, other: Strategy, *, deals: int | None = None, seed: int = 0) -> Matchup:
        """Plays each seat in turn against `other`: exactly if it can, or else for some `deals`."""
        if not isinstance(other, Strategy):
            raise InputError(f"`other` must be a `Strategy`, not {other!r:.80}")
        with shown("Playing") as show:
            options = {"deals": deals, "seed": seed, "progress": show}
            return read(Matchup, self._inner.versus(other._inner, options))

    def subgame(self, history: str, board: str, **params: object) -> Game:
        """The hold'em game from the start of a street, with the pot and ranges brought there.

        `params` change its betting or its rake.
        """
        texts = [(key, param_text(value)) for key, value in params.items() if value is not None]
        return Game._of(self._inner.subgame(texts, {"history": history, "board": board}))

    def export(
        self,
        path: Path,
        *,
        infoset: str | None = None,
        player: int | None = None,
        history: str | None = None,
        board: str | None = None,
        street: str | int | None = None,
        values: bool = False,
        force: bool = False,
    ) -> int:
        """Writes a .json or .csv file, and gives the number of information sets in it.

        A place, named as in `query`, keeps the sets at and after it, and `street` those of one
        round of poker. `values` adds those of the actions, and in poker each hand's weight and
        equity. Only `force` replaces a file.
        """
        options: dict[str, object] = {"infoset": infoset, "player": player, "street": street}
        options |= {"history": history, "board": board, "values": values}
        with shown("Exporting") as show:
            return self._inner.export(options | self._writing(path, force) | {"progress": show})

    def report(
        self,
        path: Path,
        *,
        history: str | None = None,
        board: str | None = None,
        force: bool = False,
    ) -> None:
        """Writes a page about the strategy as .html, or one chart as .svg."""
        with shown("Drawing") as show:
            options: dict[str, object] = {"history": history, "board": board, "progress": show}
            self._inner.report(options | self._writing(path, force))

    def _writing(self, path: Path, force: bool) -> dict[str, object]:
        return {"path": path, "force": force, "inputs": self._inputs}

    def __repr__(self) -> str:
        return f"<Strategy: {self._game}>"
