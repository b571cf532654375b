"""OpenSpiel's games and policies. Nothing else in the package needs OpenSpiel."""

from importlib.util import find_spec

from .._errors import Error

if find_spec("pyspiel") is None:
    raise Error("this needs OpenSpiel; run `pip install open_spiel`")
