"""The papers' field: nodes placed uniformly in a square, ten to the hectare."""

import csv
import random
from pathlib import Path

from store import STORE, drafting

SQUARE_METRES_A_NODE = 1000


def field(nodes: int, seed: int = 1) -> Path:
    """A CSV file of `id,x,y` in metres, with the three decimals that the bare loop expects."""
    path = STORE / "positions" / f"{nodes}-{seed}.csv"
    if not path.exists():
        uniform = random.Random(seed).random
        side = (nodes * SQUARE_METRES_A_NODE) ** 0.5
        with drafting(path) as draft, draft.open("w") as file:
            file.write("id,x,y\n")
            file.writelines(f"{i},{uniform() * side:.3f},{uniform() * side:.3f}\n" for i in range(nodes))
    return path


def westmost(positions: Path) -> str:
    """The id of the node that ought to be elected."""
    with positions.open() as file:
        return min(csv.DictReader(file), key=lambda row: (float(row["x"]), float(row["y"])))["id"]
