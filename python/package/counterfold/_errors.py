"""The package's exceptions and its warning."""

import inspect
import itertools
import os
import warnings


class Error(Exception):
    """Any failure in counterfold. Its message names the cause and, if there is one, the remedy."""

    __module__ = "counterfold"


class InputError(Error, ValueError):
    """A failure that other input would mend: a wrong argument or file, or too large a game."""

    __module__ = "counterfold"


class Note(UserWarning):
    """Something to know in order to read a result rightly, such as that CFR may not converge."""

    __module__ = "counterfold"


def warn(note: str) -> None:
    """Gives a `Note` that points at the user's own line."""
    package = os.path.dirname(__file__) + os.sep
    own = itertools.takewhile(lambda frame: frame.filename.startswith(package), inspect.stack(0))
    warnings.warn(note, Note, stacklevel=len(list(own)) + 1)
