import json
import os
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy
import pandas
import pytest

REPOSITORY = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def repository() -> Path:
    return REPOSITORY


@pytest.fixture(scope="session")
def command() -> Callable[..., subprocess.CompletedProcess[str]]:
    """Runs the `hustings` command, which `cargo build` has made."""
    program = REPOSITORY / os.environ.get("CARGO_TARGET_DIR", "target") / "debug" / "hustings"
    return lambda *words: subprocess.run(
        [program, *map(str, words)], capture_output=True, text=True, check=False
    )


@pytest.fixture(scope="session")
def command_json(command: Any) -> Callable[..., Any]:
    return lambda *words: json.loads(command(*words, "--json").stdout)


@pytest.fixture
def points() -> Any:
    """Forty connected nodes, in whole metres."""
    return numpy.random.default_rng(7).integers(0, 200, (40, 2))


@pytest.fixture
def frame(points: Any) -> pandas.DataFrame:
    names = [f"s{row}" for row in range(40)]
    charge = numpy.random.default_rng(8).permutation(40) + 0.5
    return pandas.DataFrame({"name": names, "X (m)": points[:, 0], "Y (m)": points[:, 1], "charge": charge})


@pytest.fixture
def csv(frame: pandas.DataFrame, tmp_path: Path) -> Path:
    frame.to_csv(tmp_path / "lab.csv", index=False)
    return tmp_path / "lab.csv"
