"""The files that the benchmarks keep between runs, all under target/bench."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

BENCH = Path(__file__).resolve().parent
REPOSITORY = BENCH.parent
STORE = REPOSITORY / "target" / "bench"

Json = dict[str, Any]


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Gives a draft that becomes `path` once whole, so no other run ever finds half a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.{os.getpid()}.draft")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def cached(folder: str, key: str, compute: Callable[[], Json]) -> Json:
    path = STORE / "cache" / folder / f"{key}.json"
    if not path.exists():
        with drafting(path) as draft:
            draft.write_text(json.dumps(compute()))
    result: Json = json.loads(path.read_text())
    return result
