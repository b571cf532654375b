import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve() / "debug/counterfold"


@pytest.fixture(autouse=True)
def sandbox(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COUNTERFOLD_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def cli():
    """Runs the command line, and gives its JSON."""
    if not PROGRAM.exists():
        missing = pytest.fail if os.environ.get("REQUIRE_TOOLS") else pytest.skip
        missing("the command line is not built; run `cargo build`")

    def run(line):
        done = subprocess.run([PROGRAM, *line.split(), "--json"], capture_output=True, check=False)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run
