"""The code that the manual, the docstrings and the examples show."""

import doctest
import importlib
import inspect
import re
from pathlib import Path

import pytest
from conftest import ROOT

import counterfold as cf


def test_the_manual_runs_as_shown():
    text, scope = (ROOT / "docs/python.md").read_text(encoding="utf-8"), {}
    blocks = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert len(blocks) >= 5
    for block in blocks:
        exec(block, scope)  # noqa: S102
        # A comment after a `print` states what it prints.
        for code, result in re.findall(r"^print\((.*)\)  +# (.*)$", block, re.MULTILINE):
            assert str(eval(code, scope)) == result
    assert "<polyline" in Path("leduc.svg").read_text(encoding="utf-8")


def test_the_public_names_have_docstrings_whose_examples_hold():
    runner, finder = doctest.DocTestRunner(), doctest.DocTestFinder(recurse=False)
    public = [getattr(cf, name) for name in cf.__all__ if name not in ("Rule", "__version__")]
    members = [m for own in public for n, m in inspect.getmembers(own) if not n.startswith("_")]
    for member in [cf, *public, *filter(inspect.isroutine, members)]:
        assert member.__doc__, member
        for test in finder.find(member, globs=vars(cf).copy()):
            runner.run(test)
    assert runner.tries >= 10 and runner.failures == 0


@pytest.mark.parametrize("name", ["cfr_plus", "magnetic_mirror_descent"])
def test_the_examples_run(name, capsys):
    importlib.import_module(name).main()
    assert "cfr" in capsys.readouterr().out


def test_the_version_is_the_librarys():
    assert f'\nversion = "{cf.__version__}"\n' in (ROOT / "Cargo.toml").read_text(encoding="utf-8")
