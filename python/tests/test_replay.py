"""A result in a notebook."""

import html
import json
import pickle
import re
from pathlib import Path

import pytest

import hustings


def test_a_notebook_gets_the_page_in_a_sandbox() -> None:
    result = hustings.elect(nodes=30, algorithm="minfind")
    frame = re.fullmatch(
        r'<iframe sandbox="([^"]*)"[^>]* srcdoc="([^"<]*)"></iframe>', result._repr_html_() or ""
    )
    assert frame and frame[1] == "allow-scripts allow-downloads"
    assert html.unescape(frame[2]) == result.to_html() == pickle.loads(pickle.dumps(result)).to_html()


def test_a_walk_held_in_memory_is_replayed() -> None:
    page = hustings.boundary([(0, 0), (80, 0), (40, 60)]).to_html()
    data = re.search(r'id="replay">(.*?)</script>', page)
    assert data and json.loads(data[1])["caption"]["outlines"] == [[0, 2, 1]]


def test_another_run_is_never_shown_in_its_place(tmp_path: Path) -> None:
    path = tmp_path / "nodes.csv"
    path.write_text("id,x,y\na,0,0\nb,50,0\n")
    result = hustings.elect(path)
    path.write_text("id,x,y\na,90,0\nb,50,0\n")
    assert result._repr_html_() is None
    with pytest.raises(ValueError, match="changed"):
        result.to_html()
