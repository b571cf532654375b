"""What calls return. The attributes are the keys of the matching command's JSON."""

import inspect
import json
import reprlib
from fractions import Fraction
from typing import Any, TypeVar, get_args

AnyResult = TypeVar("AnyResult", bound="Result")

BRIEF = reprlib.Repr()
BRIEF.maxstring = BRIEF.maxother = 60


class Result:
    """A record, read by attribute or by key. An attribute that does not apply is `None`."""

    def __getitem__(self, key: str) -> Any:
        return vars(self)[key]

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __repr__(self) -> str:
        known = (item for item in vars(self).items() if item[1] is not None)
        return f"{type(self).__name__}({', '.join(f'{k}={BRIEF.repr(v)}' for k, v in known)})"

    def to_dict(self) -> dict[str, Any]:
        """The same in plain dictionaries and lists, as for `json.dumps` or a data frame."""
        return {key: _plain(value) for key, value in vars(self).items()}


def _plain(value: object) -> object:
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return value.to_dict() if isinstance(value, Result) else value


def build(kind: type[AnyResult], fields: dict[str, Any]) -> AnyResult:
    """A result from its JSON, with the types that `kind` declares and players counted from 0."""
    declared: dict[str, Any] = {}
    for base in kind.__mro__:
        declared |= inspect.get_annotations(base)
    result = kind.__new__(kind)
    for key, value in (fields | {key: None for key in declared if key not in fields}).items():
        if key == "player" and isinstance(value, int):
            value -= 1
        setattr(result, key, _convert(value, declared.get(key)))
    return result


def _convert(value: object, annotation: object) -> object:
    while arguments := get_args(annotation):
        annotation = arguments[0]
    if isinstance(value, list):
        return [_convert(item, annotation) for item in value]
    if isinstance(value, dict) and isinstance(annotation, type) and issubclass(annotation, Result):
        return build(annotation, value)
    return Fraction(value) if isinstance(value, str) and annotation is Fraction else value


def read(kind: type[AnyResult], text: str) -> AnyResult:
    return build(kind, json.loads(text))


class Info(Result):
    """A game's class and size. Lists have an item for each player."""

    players: int
    constant_sum: bool | None
    perfect_recall: bool | None
    perfect_information: bool | None
    infosets: list[int] | None
    entries: int | None
    memory_bytes: int | None
    engine: str


class Score(Result):
    """How good a strategy is, in the game's payoff units. Lists have an item for each player.

    `nash_conv` is the sum of what the players gain by best responding, `exploitability` the mean,
    and `epsilon` the most. After training a game that is too large for a best response, they are
    `None`, as are `value` and `best_response`.
    """

    game: str | None
    value: list[float]
    best_response: list[float]
    nash_conv: float
    exploitability: float
    epsilon: float
    exploitability_mbb: float | None
    exploitability_percent: float | None
    locked: bool
    free_exploitability: float | None


class Outcome(Score):
    """How a call of `Run.train` ended. `stopped` is "target", "iterations" or "time"."""

    algorithm: str
    iterations: int
    stopped: str
    target: float | None
    train_seconds: float
    evaluate_seconds: float
    checkpoint: str | None
    digest: str


class Loss(Result):
    """What a strategy gives away at one information set, where a best response plays `best`."""

    player: int
    infoset: str
    actions: list[str]
    probabilities: list[float]
    best: str
    loss: float


class StreetShare(Result):
    """The part of the exploitability that is lost on one street."""

    street: str
    exploitability: float


class Evaluation(Score):
    """A strategy's score, and where it loses most. A sampled score has 95% intervals."""

    current: bool
    resolve: str | None
    by_street: list[StreetShare] | None
    interval: list[float] | None
    value_interval: list[float] | None
    losses: list[Loss] | None
    notes: list[str]


class Combo(Result):
    """One hand of a range. `weight` is the chance that it is held here."""

    hand: str
    weight: float
    equity: float | None
    value: float | None
    probabilities: list[float]
    values: list[float] | None
    reach: float
    made: str
    draws: list[str]


class Category(Result):
    """The part of a range that has one made hand, or one draw."""

    name: str
    draw: bool
    weight: float
    equity: float | None
    value: float | None
    probabilities: list[float]


class Runout(Result):
    """One next card. `equity` and `value` are each player's, and `probabilities` the first actor's."""

    card: str
    probability: float
    equity: list[float] | None
    value: list[float] | None
    probabilities: list[float]


class Advice(Result):
    """What a strategy does at one place, and the payoff that the player expects of each action.

    Where `values` is `None`, one of the `notes` says why. The attributes from `history` on are
    poker's. There a value is for the whole hand, so add `invested` for an EV in which a fold is 0.
    A hand outside the range has `None` for its `probabilities`.
    """

    player: int
    infoset: str | None
    actions: list[str]
    probabilities: list[float]
    values: list[float] | None
    value: float | None
    loss: float | None
    value_error: float | None
    reach: float | None
    beliefs: Result | None
    warning: str | None
    notes: list[str]
    history: str | None
    board: str | None
    hand: str | None
    pot: float | None
    invested: float | None
    to_call: float | None
    pot_odds: float | None
    equity: float | None
    equity_error: float | None
    hand_reach: float | None
    ranges: list[str] | None
    grid: list[Result] | None
    combos: list[Combo] | None
    categories: list[Category] | None
    runouts: list[Runout] | None


class Matchup(Result):
    """One strategy's payoff against another. `error` is half its 95% interval, or 0 if exact."""

    game: str | None
    value: float
    error: float
    seats: list[float]
    deals: int | None


class Point(Result):
    """One measurement of a run. `seconds` counts its iterations alone."""

    iteration: int
    seconds: float
    nodes_touched: int
    exploitability: float


class Curve(Result):
    """The measurements of one run of a comparison."""

    algorithm: str
    seed: int
    points: list[Point]


class Choice(Result):
    """How a player picks at one information set of an exact solution."""

    player: int
    infoset: str
    actions: list[str]
    probabilities: list[Fraction]


class Belief(Result):
    """How likely each history of an information set is, if play comes there."""

    player: int
    infoset: str
    histories: list[str]
    probabilities: list[Fraction] | None


class Equilibrium(Result):
    """One of the equilibria of a game."""

    values: list[Fraction]
    strategy: list[Choice]
    subgame_perfect: bool | None


class Solution(Result):
    """An exact equilibrium. `value` is the first player's payoff, and `values` has everyone's."""

    value: Fraction
    values: list[Fraction]
    players: list[str]
    method: str
    note: str | None
    pure_optima: list[list[str]] | None
    strategy: list[Choice]
    beliefs: list[Belief]
    equilibria: list[Equilibrium] | None
