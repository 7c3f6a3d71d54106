#!/usr/bin/env python3
"""Sets the 802.15.4 model of Hustings beside ns-3's on the same positions, and prints Markdown tables.

  bench/fidelity.py                 every case
  bench/fidelity.py shares          only this one
  bench/fidelity.py --quick         a smoke run
  bench/fidelity.py --peers-only    run only ns-3, ahead of time

cases:
  delivery   receptions per frame: MinFind with 1 s of jitter, on 1,000 and 10,000 nodes
  shares     how often MinFind, DoTRo and BROGO end with the one right leader, on 100 networks

ns-3 takes several minutes but is deterministic, so its results are kept in target/bench/cache/fidelity.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

import cli
from cli import Options
from measure import run
from positions import field, westmost
from programs import MINFIND_CSMA, elect, fingerprint, peer
from report import Row, Table, Target
from store import Json, cached, digest

NS3_PAYLOAD_BYTES = 12  # the drivers' frame without padding
QUICK_NODES, QUICK_NETWORKS = 60, 2
COLUMNS = [f"ns-3, {NS3_PAYLOAD_BYTES} bytes", f"Hustings, {NS3_PAYLOAD_BYTES} bytes", "Hustings, own frames"]

Networks = dict[int, Path]  # by seed


def networks_of(nodes: int, count: int) -> Networks:
    return {seed: field(nodes, seed) for seed in range(1, count + 1)}


def ns3(driver: str, positions: Path, arguments: str) -> Json:
    key = digest(fingerprint(driver), positions.read_bytes(), arguments)
    return cached("fidelity", key, lambda: run(peer(driver, positions, arguments)))


def ours_at_both_sizes(options: Options, networks: Networks, workload: str) -> list[list[Json]]:
    """A run on each network with ns-3's payload, then a run on each with our own."""
    return [
        [run(elect(options.hustings, path, f"{sized} --seed {seed}")) for seed, path in networks.items()]
        for sized in (f"{workload} --payload {NS3_PAYLOAD_BYTES}", workload)
    ]


def receptions_per_frame(runs: list[Json]) -> float:
    return mean(float(result["receptions"] / result["transmissions"]) for result in runs)


def ns3_receptions_per_frame(networks: Networks, payload_bytes: int) -> float:
    runs = [ns3("ns3_lrwpan", positions, f"lists {payload_bytes}") for positions in networks.values()]
    return receptions_per_frame(runs)


def delivery_row(options: Options, nodes: int, count: int) -> Row:
    networks = networks_of(nodes, count)
    ns3_small = ns3_receptions_per_frame(networks, NS3_PAYLOAD_BYTES)
    cells = [f"{nodes:,}", str(count), f"{ns3_small:.2f}"]
    if options.peers_only:
        return Row(cells)
    small_runs, own_runs = ours_at_both_sizes(options, networks, MINFIND_CSMA)
    small, own = receptions_per_frame(small_runs), receptions_per_frame(own_runs)
    own_bytes = round(mean(result["payload_bytes"] for result in own_runs))
    padded_bytes = max(own_bytes, NS3_PAYLOAD_BYTES)
    ns3_padded = ns3_receptions_per_frame(networks, padded_bytes)
    gaps = [small / ns3_small - 1, own / ns3_padded - 1]
    cells += [f"{small:.2f}", f"{own:.2f} ({own_bytes} bytes)", f"{ns3_padded:.2f} ({padded_bytes} bytes)"]
    cells.append(", ".join(f"{gap:+.1%}" for gap in gaps))
    return Row(cells, Target("within 10%", all(abs(gap) <= 0.1 for gap in gaps)))


def delivery(options: Options) -> Iterator[Table]:
    counts = {QUICK_NODES: QUICK_NETWORKS} if options.quick else {1_000: 10, 10_000: 3}
    rows = [delivery_row(options, nodes, count) for nodes, count in counts.items()]
    columns = ["Nodes", "Networks", *COLUMNS, "ns-3, our frames", "Gaps at equal size"]
    yield Table("Receptions per frame: MinFind, 1 s of jitter", columns[: len(rows[0].cells)], rows)


def as_in_ns3_papers(algorithm: str, jitter_s: int) -> str:
    """Our options for the variant and the waits that peers/ns3_papers.cc runs."""
    variant = {
        "minfind": "--as-printed --tmax 1h",
        "dotro": f"--as-printed --wt1 {jitter_s + 0.5}s --wt2 30s",
        "brogo": "--wt 10s --root-wt 30s",
    }[algorithm]
    return f"--algorithm {algorithm} --radio 802.15.4 --jitter {jitter_s}s {variant}"


def share_row(options: Options, networks: Networks, name: str, jitter_s: int) -> Row:
    algorithm = name.lower()
    ns3_share = 100 * mean(
        ns3("ns3_papers", positions, f"{algorithm} {seed} {jitter_s} {NS3_PAYLOAD_BYTES}")["correct"]
        for seed, positions in networks.items()
    )
    cells = [name, f"{jitter_s} s", f"{ns3_share:.0f}"]
    if options.peers_only:
        return Row(cells)
    # The driver's test, not our checker's stricter one, which also asks whom the other nodes name.
    right_leaders = [[westmost(positions)] for positions in networks.values()]
    small, own = (
        100 * mean(result["leaders"] == right for result, right in zip(runs, right_leaders, strict=True))
        for runs in ours_at_both_sizes(options, networks, as_in_ns3_papers(algorithm, jitter_s))
    )
    gap = round(small - ns3_share)
    return Row([*cells, f"{small:.0f}", f"{own:.0f}", f"{gap:+}"], Target("within 15", abs(gap) <= 15))


def shares(options: Options) -> Iterator[Table]:
    nodes, count = (QUICK_NODES, QUICK_NETWORKS) if options.quick else (1_000, 100)
    networks = networks_of(nodes, count)
    names = ("MinFind", "DoTRo", "BROGO")
    rows = [share_row(options, networks, name, jitter_s) for name in names for jitter_s in (0, 1)]
    title = f"Per cent of runs that end with the one right leader: {count} networks of {nodes:,} nodes"
    columns = ["Algorithm", "Jitter", *COLUMNS, "Gap at equal size"]
    yield Table(title, columns[: len(rows[0].cells)], rows)


CASES = {"delivery": delivery, "shares": shares}

if __name__ == "__main__":
    parser = cli.parser_for(__doc__, CASES)
    parser.add_argument("--peers-only", action="store_true", help="run only ns-3, to fill the cache")
    sys.exit(cli.main(parser, CASES))
