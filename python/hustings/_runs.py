"""The frame that a sweep returns. It stands apart because pandas is slow to import."""

from pandas import DataFrame


class Runs(DataFrame):
    """The rows of `runs.csv`. A frame that is derived from it is a plain one, with no `summary`."""

    _metadata = ["summary"]  # noqa: RUF012 (pandas pickles what this lists)

    summary: DataFrame
    """The rows of `summary.csv`: one for each combination."""
