"""Markdown tables, and the description of the machine that goes with them."""

import os
import platform
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from programs import compiler_version, ns3_library


@dataclass(frozen=True)
class Target:
    text: str
    met: bool


@dataclass(frozen=True)
class Row:
    cells: list[str]
    target: Target | None = None


@dataclass(frozen=True)
class Table:
    title: str
    columns: list[str]
    rows: list[Row]
    note: str = ""

    def meets_its_targets(self) -> bool:
        return all(row.target.met for row in self.rows if row.target)

    def markdown(self, *, with_targets: bool) -> str:
        with_targets = with_targets and any(row.target for row in self.rows)
        columns = self.columns + ["Target"] * with_targets
        lines = [f"### {self.title}", "", _line(columns), _line("--:" for _ in columns)]
        lines += [_line(row.cells + [_verdict(row.target)] * with_targets) for row in self.rows]
        return "\n".join([*lines, "", self.note]).rstrip() + "\n"


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _verdict(target: Target | None) -> str:
    return f"{target.text}: {'met' if target.met else '**missed**'}" if target else "-"


def machine() -> str:
    model = re.search(r"^model name\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    memory_gib = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, {memory_gib:.0f} GiB; "
        f"{platform.freedesktop_os_release()['PRETTY_NAME']}; "
        f"{compiler_version('rustc')}; {compiler_version('g++')}; ns-3: {ns3_library()}"
    )
