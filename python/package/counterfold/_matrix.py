"""Payoff matrices as the text of a Gambit file, which a checkpoint can hold."""

import math
from decimal import Decimal
from numbers import Rational, Real
from typing import Any

import numpy as np

from ._errors import InputError


def _columns(name: str, matrix: Any) -> list[list[str]]:
    """The text of each payoff, column by column."""
    try:
        array = np.array(matrix, object)
    except ValueError as error:
        raise InputError(f"`{name}` is not a matrix: {error}") from error
    if array.ndim != 2 or array.size == 0:
        raise InputError(f"`{name}` must have rows of one length, but its shape is {array.shape}")

    def text(row: int, column: int, payoff: object) -> str:
        if isinstance(payoff, bool | np.bool_):
            return str(int(payoff))
        if isinstance(payoff, int | Rational):
            return str(payoff)
        if isinstance(payoff, float | Decimal | Real) and math.isfinite(payoff):
            return str(payoff)
        raise InputError(f"`{name}[{row}][{column}]` is {payoff!r:.40}, not a finite number")

    columns = enumerate(array.T.tolist())
    return [[text(row, at, payoff) for row, payoff in enumerate(own)] for at, own in columns]


def _negated(payoff: str) -> str:
    return payoff[1:] if payoff.startswith("-") else f"-{payoff}"


def nfg_text(A: Any, B: Any) -> str:
    first = _columns("A", A)
    second = [[*map(_negated, column)] for column in first] if B is None else _columns("B", B)
    shape, other = ((len(matrix[0]), len(matrix)) for matrix in (first, second))
    if shape != other:
        raise InputError(f"`A` has the shape {shape} and `B` {other}; they must be the same")
    lines = (" ".join(map(" ".join, zip(a, b))) for a, b in zip(first, second))
    return f'NFG 1 R "" {{ "Row" "Column" }} {{ {shape[0]} {shape[1]} }}\n' + "\n".join(lines)
