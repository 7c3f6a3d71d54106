"""The cost of an election from Python, beside the same in Rust. Both are timed within their process."""

import json
import subprocess
import sys
from collections.abc import Iterator

from cli import Options
from measure import Failure
from programs import Command, target_folder
from report import Row, Table, Target
from store import REPOSITORY, STORE

MOST_RATIO = 1.2
WORKLOADS = {
    "Vigil, 802.15.4": ["nodes=1000"],
    "MinFind, ideal radio": ["nodes=1000", "algorithm=minfind", "radio=ideal"],
    "DoTRo, ideal radio": ["nodes=1000", "algorithm=dotro", "radio=ideal"],
}

TIME_ELECT = """
import json, sys, time
sys.path.insert(0, sys.argv[1])
import hustings
options, seconds, receptions = dict(pair.split("=") for pair in sys.argv[3:]), [], 0
for seed in range(1, int(sys.argv[2]) + 1):
    started = time.perf_counter()
    receptions += hustings.elect(**options, seed=seed).receptions
    seconds.append(time.perf_counter() - started)
print(json.dumps({"seconds": seconds, "receptions": receptions}))
"""


def built_sides(*, quick: bool) -> list[Command]:
    profile, package = "dev" if quick else "release", STORE / "python"
    cargo = ["cargo", "build", "--profile", profile, "--example", "time_elect"]
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-deps",
        "--upgrade",
        "--target",
        str(package),
    ]
    for command in cargo, [*pip, f"--config-settings=build-args=--profile={profile}", "./python"]:
        subprocess.run(command, check=True, cwd=REPOSITORY)
    rust = target_folder() / ("debug" if quick else "release") / "examples" / "time_elect"
    return [[str(rust)], [sys.executable, "-c", TIME_ELECT, str(package)]]


def python(options: Options) -> Iterator[Table]:
    seeds, rounds = (1, 1) if options.quick else (10, 15)
    sides, rows = built_sides(quick=options.quick), []
    for name, pairs in WORKLOADS.items():
        commands = [[*side, str(seeds), *pairs] for side in sides]
        results = [json.loads(subprocess.check_output(it)) for it in commands * rounds]
        if len({result["receptions"] for result in results}) > 1:
            raise Failure(f"{name}: Python and Rust count different receptions")
        rust_ms, python_ms = (
            1e3 * sum(map(min, zip(*(it["seconds"] for it in results[side::2]), strict=True))) / seeds
            for side in (0, 1)
        )
        ratio = python_ms / rust_ms
        target = Target(f"at most {MOST_RATIO}", ratio <= MOST_RATIO)
        rows.append(Row([name, f"{rust_ms:.2f}", f"{python_ms:.2f}", f"{ratio:.2f}"], target))
    note = f"Wall time: the mean over {seeds} seeds of the best of {rounds} rounds."
    yield Table("1,000 nodes from Python: milliseconds a run", ["Run", "Rust", "Python", "Ratio"], rows, note)
