"""Arrays, frames and graphs as the tables that the library reads."""

import math
import numbers
from array import array
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from . import _native
from ._options import is_a

Table = list[tuple[str, bytes | list[str]]]

METRES = ("x_m", "y_m", "z")
POSITION_ATTRIBUTES = [("lon", "lat"), ("longitude", "latitude"), ("x", "y", "z"), ("x", "y")]
LINK_ATTRIBUTES = ("delivery", "pdr", "prr", "rssi")


class Column(NamedTuple):
    name: str
    ids: list[str] | None
    values: list[float]


class Held(NamedTuple):
    name: str
    content: bytes
    links: bytes | None
    columns: list[Column]
    is_points: bool = False


def is_graph(value: object) -> bool:
    return is_a(value, "networkx", "Graph")


def is_frame(value: object) -> bool:
    return is_a(value, "pandas", "DataFrame")


def as_points(network: Any) -> Any:
    points = floats(network, "network")
    if points.ndim != 2 or points.shape[1] not in (2, 3):
        raise ValueError(f"network has the shape {points.shape}; give a row of x, y or x, y, z for each node")
    return points


def with_headings(frame: Any) -> Any:
    """A frame that was made of points has none."""
    import pandas

    if not all(isinstance(it, numbers.Integral) for it in frame.columns):
        return frame
    return pandas.DataFrame(as_points(frame), frame.index, METRES[: frame.shape[1]])


def hold_points(name: str, points: Any, by_row: Mapping[str, Any]) -> Held:
    import numpy

    if not (is_finite := numpy.isfinite(points)).all():
        row = is_finite.all(axis=1).argmin()
        raise ValueError(f"{name}, row {row}: {points[row].tolist()} is no position; give finite numbers")
    padded = numpy.zeros((len(points), 3))
    padded[:, : points.shape[1]] = points
    heights = {"z": points[:, 2]} if points.shape[1] == 3 else {}
    columns = [Column(heading, None, values.tolist()) for heading, values in {**heights, **by_row}.items()]
    return Held(name, padded.tobytes(), None, columns, is_points=True)


def floats(values: Any, name: str) -> Any:
    import numpy

    try:
        given = numpy.asanyarray(values)
        if given.dtype.kind in "cmM":
            raise TypeError(f"they are {given.dtype}")
        converted = given.astype(float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold real numbers: {error}") from None
    return converted.filled(math.nan) if hasattr(converted, "filled") else converted


def packed(values: Iterable[Any]) -> bytes:
    return array("d", values).tobytes()


def cells(series: Any) -> bytes | list[str]:
    if series.dtype.kind == "f":
        return bytes(series.to_numpy(float, na_value=math.nan).tobytes())
    values = series.astype(object).to_numpy(na_value="") if series.hasnans else series.tolist()
    return list(map(str, values))


def frame_columns(frame: Any) -> dict[str, Any]:
    """The frame's columns, then its index, headed so that the reader's rules for ids weigh it rightly.

    A named index yields only to a column named `id`, and one with no name to any column of ids.
    """
    import pandas

    columns = {str(name).strip(): series for name, series in frame.items()}
    if len(columns) < frame.shape[1]:
        raise ValueError("the frame has two columns of the same name; rename one")
    index = frame.index
    if any(index.names):
        return columns | {"id (index)": index.to_flat_index()}
    return columns | {
        "label (index)": index.to_flat_index() if index.is_unique else pandas.RangeIndex(len(index))
    }


def hold_frame(name: str, columns: Mapping[str, Any]) -> Held:
    return Held(name, _native.csv([(heading, cells(it)) for heading, it in columns.items()]), None, [])


def hold_graph(name: str, graph: Any, wanted: Iterable[str]) -> Held:
    """`wanted` names the node attributes that may be asked for."""
    ids = {node: str(node) for node in graph}
    if not ids:
        raise ValueError("the graph has no nodes")
    if len({it.strip() for it in ids.values()}) < len(ids):
        raise ValueError("two nodes of the graph are written alike, such as 1 and '1'; relabel one")
    nodes = [data for _, data in graph.nodes(data=True)]
    columns = [
        Column(key, list(ids.values()), [number(data.get(key)) for data in nodes])
        for key in wanted
        if any(key in data for data in nodes)
    ]
    links = _native.csv(link_table(graph, ids))
    if axes := position_table(list(ids), nodes):
        return Held(name, _native.csv([("id", list(ids.values())), *axes]), links, columns)
    return Held(name, links, None, columns)


def number(value: Any) -> float:
    """NaN for what is no number, which the library then refuses by the node's id."""
    try:
        return float(value)
    except (TypeError, ValueError):
        return math.nan


def position_table(labels: list[Any], nodes: list[dict[Any, Any]]) -> Table:
    if any("pos" in data for data in nodes):
        points = [data.get("pos", ()) for data in nodes]
        sizes = [len(it) if hasattr(it, "__len__") and not isinstance(it, str) else 0 for it in points]
        for label, size in zip(labels, sizes, strict=True):
            if size not in (2, 3) or size != sizes[0]:
                raise ValueError(f"node {label!r} needs a `pos` of 2 or 3 numbers, the same count for all")
        axes = zip(*points, strict=True)
        return [(heading, packed(map(number, axis))) for heading, axis in zip(METRES, axes, strict=False)]
    for keys in POSITION_ATTRIBUTES:
        if all(key in data for data in nodes for key in keys):
            return [(key, packed(number(data[key]) for data in nodes)) for key in keys]
    return []


def link_table(graph: Any, ids: Mapping[Any, str]) -> Table:
    """Nodes with no link come last, each as a row with only its first cell."""
    edges = list(graph.edges(data=True))
    keys = set().union(*(data for _, _, data in edges))
    table: Table = [
        ("from", [ids[it[0]] for it in edges] + [ids[node] for node, links in graph.degree if not links]),
        ("to", [ids[it[1]] for it in edges]),
        ("directed", ["yes" if graph.is_directed() else "no"] * len(edges)),
    ]
    for key in LINK_ATTRIBUTES:
        if key in keys:
            default = None if key == "rssi" else 1
            table.append((key, packed(number(data.get(key, default)) for _, _, data in edges)))
    return table
