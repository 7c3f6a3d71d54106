import runpy
import subprocess
import sys
from pathlib import Path

import hustings

STUB = Path(hustings.__file__).with_suffix(".pyi")


def test_the_stubs_are_current(repository):
    written = runpy.run_path(str(repository / "python" / "write_stubs.py"))["stub"]()
    assert STUB.read_text(encoding="utf-8") == written, "run python/write_stubs.py"


def test_the_stubs_name_every_result():
    stub = STUB.read_text(encoding="utf-8").partition("class Result")[2].partition("\ndef ")[0]
    assert [key for key in hustings.elect(nodes=3).to_dict() if f"\n    {key}: " not in stub] == []


def test_an_election_imports_no_other_package():
    program = "import sys, hustings; hustings.elect(nodes=5, max=True); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert {"hustings", "numpy", "pandas", "networkx"}.intersection(loaded) == {"hustings"}
