"""Games: built in, in files, as matrices, and from OpenSpiel."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from . import _core
from ._errors import InputError
from ._files import Path, existing
from ._matrix import nfg_text
from ._progress import shown
from ._results import Info, read

if TYPE_CHECKING:
    from ._openspiel.bridge import Bridge


def param_text(value: object) -> str:
    """A parameter as it would be typed on the command line."""
    if isinstance(value, list | tuple):
        return ",".join(map(param_text, value))
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return text.encode(errors="backslashreplace").decode()


class Game:
    """The rules of a game.

    >>> Game("leduc", ranks=4).info().infosets
    [864, 864]

    Args:
        name: One of `games()`, or an .efg, .nfg, .gbt, .csv, .toml or ACPC .game file.
        params: More parameters, in a mapping or in a TOML file. Keywords override them.
        encoding: The text encoding of the files. By default it is detected.
        bimatrix: Whether a CSV file holds both players' payoffs.
        **values: The game's parameters. A list is joined with commas, a `pathlib.Path` names a
            file that holds the value, and `None` leaves the default.
    """

    def __init__(
        self,
        name: Path,
        /,
        *,
        params: Mapping[str, object] | Path | None = None,
        encoding: str | None = None,
        bimatrix: bool = False,
        **values: object,
    ) -> None:
        if isinstance(params, Mapping):
            values, params = {**params, **values}, None
        texts, files = [], []
        for key, value in values.items():
            if isinstance(value, os.PathLike):
                files.append((param_text(key), os.fspath(value)))
            elif isinstance(value, str) and value.startswith("@"):
                files.append((param_text(key), value[1:]))
            elif value is not None:
                texts.append((param_text(key), param_text(value)))
        options = dict[str, object](name=name, params=params, encoding=encoding, bimatrix=bimatrix)
        self._take(_core.Game.open(texts, files, options))
        own_file = None if self._is_built_in else name
        self._inputs = existing(own_file, params, *(path for _, path in files))

    def _take(self, core: _core.Game, title: str = "") -> None:
        facts = json.loads(core.describe()) or {}
        self._inner = core
        self._title: str = facts.get("title", title)
        self._name: str = facts.get("name", title)
        self._params: dict[str, int | str] = facts.get("params", {})
        self._is_built_in: bool = facts.get("built_in", False)
        self._inputs = []
        self._bridge: Bridge | None = None

    @classmethod
    def _of(cls, core: _core.Game, title: str = "") -> Game:
        game = cls.__new__(cls)
        game._take(core, title)
        return game

    @classmethod
    def from_matrix(cls, A: Any, B: Any = None) -> Game:
        """The game in which player 0 picks a row of `A` and player 1 a column, at the same time.

        `A` pays player 0 and `B` player 1. Without `B` the game is zero-sum. Integers and fractions
        are kept exactly, and a float is the decimal that it prints as.
        """
        return cls._of(_core.Game.from_text("matrix.nfg", nfg_text(A, B)))

    @classmethod
    def from_openspiel(
        cls, game: Any, *, memory: int | str | None = None, progress: bool | None = None
    ) -> Game:
        """Copies the whole tree of an OpenSpiel game, or of the one that a string loads.

        Its keys are OpenSpiel's information state strings. Players who move at once do so in turn,
        unseen. A game is refused if it has no such strings, does not list chance's outcomes, is a
        mean-field game, or does not fit in `memory`.
        """
        from ._openspiel.bridge import Bridge, load

        room = _core.Game.memory_bytes({"memory": memory})
        bridge = Bridge(load(game))
        with shown("Importing", progress, "histories") as show:
            imported = cls._of(_core.Game.from_tree(bridge.walk(room, show)), str(bridge.game))
        imported._bridge = bridge
        return imported

    @property
    def name(self) -> str:
        """The built-in name, the file's name, or OpenSpiel's name with its parameters."""
        return self._name

    @property
    def params(self) -> dict[str, int | str]:
        """The parameters, with a built-in game's defaults."""
        return dict(self._params)

    def info(self, *, memory: int | str | None = None) -> Info:
        """The game's class and size, and the memory that training it takes."""
        with shown("Counting") as show:
            return read(Info, self._inner.info({"memory": memory, "progress": show}))

    def _openspiel(self) -> Bridge:
        """What matches the game's information sets with OpenSpiel's."""
        from ._openspiel.bridge import Bridge, counterpart

        if self._bridge is None:
            bridge = Bridge(counterpart(self._name if self._is_built_in else "", self._params))
            with shown("Walking OpenSpiel's game", unit="histories") as show:
                bridge.walk(_core.Game.memory_bytes({}), show)
            self._bridge = bridge
        return self._bridge

    def __str__(self) -> str:
        return self._title

    def __repr__(self) -> str:
        return f"<Game: {self}>"


def as_game(game: Game | Path) -> Game:
    """Lets a name or a path stand for its game."""
    if isinstance(game, Game):
        return game
    if isinstance(game, str | os.PathLike):
        return Game(game)
    raise InputError(
        f"`game` must be a `Game`, a name or a path, not {game!r:.80}; "
        "`Game.from_openspiel` and `Game.from_matrix` make one"
    )


def games() -> list[dict[str, Any]]:
    """The built-in games, each with its `name`, `summary` and default `params`."""
    return list(json.loads(_core.Game.built_in()))
