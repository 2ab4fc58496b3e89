"""The tests in node/, which run the storage, the clicker and a room's record with no browser."""

import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.mark.parametrize("file", sorted(HERE.glob("node/*.test.js")), ids=lambda file: file.name)
def test_under_node(file):
    if not (shutil.which("node") and (HERE.parent / "node_modules/fast-check").exists()):
        pytest.skip("needs Node and fast-check: run npm ci")
    command = ["node", "--experimental-vm-modules", "--no-warnings", str(file)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
