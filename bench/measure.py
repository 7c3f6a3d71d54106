"""Runs whole processes for their results, CPU time and peak memory."""

import json
import shlex
import signal
import subprocess
import time
from dataclasses import dataclass
from statistics import median

from programs import Command, built
from store import Json

WRONG_ELECTION = 1
OUT_OF_CPU_TIME = 128 + signal.SIGPROF

# Short runs are the noisy ones, and can afford more rounds.
FEWEST_ROUNDS, MOST_ROUNDS, PATIENCE_S = 3, 31, 10


class Failure(Exception):
    """A program failed, or two that must agree did not."""


class TooSlow(Failure):
    """A program was stopped at its limit of CPU time."""


@dataclass(frozen=True)
class Cost:
    receptions_per_cpu_s: float
    bytes_a_node: float

    @classmethod
    def median_of(cls, runs: list[Json]) -> "Cost":
        return cls(
            median(result["receptions"] / result["cpu_s"] for result in runs),
            median(result["peak_bytes"] / result["nodes"] for result in runs),
        )


def run(command: Command, cpu_limit_s: int = 0) -> Json:
    """The JSON object that the command prints, with `cpu_s` and `peak_bytes` added."""
    timed = [str(built("stopwatch")), str(cpu_limit_s), *command]
    process = subprocess.run(timed, capture_output=True, text=True, check=False)
    if process.returncode == OUT_OF_CPU_TIME:
        raise TooSlow(f"{shlex.join(command)} took over {cpu_limit_s} CPU seconds")
    output, _, usage = process.stdout.rstrip().rpartition("\n")
    if process.returncode not in (0, WRONG_ELECTION) or not output.strip():
        raise Failure(f"{shlex.join(command)} ended with status {process.returncode}\n{process.stderr}")
    return {**json.loads(output), **json.loads(usage)}


def side_by_side(commands: list[Command], *, once: bool) -> list[Cost]:
    """Each command's median cost. They take turns, so a change in the machine's load falls on all."""
    fewest, most = (1, 1) if once else (FEWEST_ROUNDS, MOST_ROUNDS)
    deadline = time.monotonic() + PATIENCE_S
    rounds: list[list[Json]] = []
    while len(rounds) < fewest or (len(rounds) < most and time.monotonic() < deadline):
        rounds.append([run(command) for command in commands])
    return [Cost.median_of(list(runs)) for runs in zip(*rounds, strict=True)]
