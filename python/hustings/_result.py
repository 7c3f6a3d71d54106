"""Results, by the names that the commands use."""

import reprlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pandas import DataFrame

NODE_COLUMNS = ("leader", "right_leader", "next_hop")


class Report:
    """A command's JSON object as attributes, and its summary as text."""

    def __init__(self, report: Mapping[str, Any], summary: str) -> None:
        vars(self).update(report)
        self._report, self._summary = report, summary

    def to_dict(self) -> dict[str, Any]:
        """The object that the command's `--json` prints."""
        return dict(self._report)

    def __eq__(self, other: object) -> bool:
        return self._report == other._report if isinstance(other, Report) else NotImplemented

    def __str__(self) -> str:
        return self._summary.rstrip()

    def _described(self, *keys: str) -> str:
        fields = ", ".join(f"{key}={reprlib.repr(self._report[key])}" for key in keys)
        return f"{type(self).__name__}({fields})"


class Result(Report):
    """The result of an election. Its attributes are the keys of the command's `--json`."""

    def __init__(
        self,
        report: Mapping[str, Any],
        summary: str,
        nodes: list[tuple[str, list[Any]]] | None,
        labels: Mapping[str, Any] | None,
    ) -> None:
        self.marked: list[str] | None = None
        self.boundaries: list[list[str]] | None = None
        super().__init__(report, summary)
        self._nodes, self._labels = nodes, labels

    @property
    def leader_nodes(self) -> list[Any]:
        """The leaders as you labelled them: nodes of the graph, ids of the frame, or rows of the array."""
        return self._labelled(self._report["leaders"])

    @property
    def boundary_nodes(self) -> list[list[Any]]:
        """The walks that `boundary` found, labelled as `leader_nodes` is."""
        return [self._labelled(walk) for walk in self.boundaries or ()]

    @property
    def per_node(self) -> "DataFrame":
        """A row for each node, indexed as `leader_nodes` is. Ask for it with `elect(per_node=True)`."""
        if self._nodes is None:
            raise AttributeError("per-node results were not kept; call elect(..., per_node=True)")
        import pandas

        columns = dict(self._nodes)
        ids = columns.pop("id")
        frame = pandas.DataFrame(columns)
        for name in NODE_COLUMNS:
            frame[name] = pandas.Series(self._labelled(columns[name]), dtype=object)
        frame.index = pandas.Index(self._labelled(ids), name="id", tupleize_cols=False)
        places = {id: place for place, id in enumerate(self._labels or ())}
        return frame.iloc[sorted(range(len(ids)), key=lambda row: places.get(ids[row], row))]

    def _labelled(self, ids: list[Any]) -> list[Any]:
        return [(self._labels or {}).get(id, id) for id in ids]

    def __repr__(self) -> str:
        return self._described("algorithm", "nodes", "correct", "leaders", "transmissions", "agreed_s")


class ProjectResult(Report):
    """The result of a project's scripts. Its attributes are the keys of the command's `--json`."""

    @property
    def per_node(self) -> "DataFrame":
        """`nodes` as a frame, indexed by id."""
        import pandas

        return pandas.DataFrame(self._report["nodes"]).set_index("id")

    def __repr__(self) -> str:
        return self._described("end", "simulated_s", "totals", "marked")
