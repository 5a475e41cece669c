"""Runs the cmocka executable of each C file here, from the build that is under test."""

import os
import subprocess
from pathlib import Path

import pytest

from tool import PROFDIFF, SANITIZER_OPTIONS

BUILT = PROFDIFF.parent / "tests" / "unit"


@pytest.mark.skipif(not BUILT.is_dir(), reason="this profdiff is not in a build directory")
@pytest.mark.parametrize("name", sorted(source.stem for source in Path(__file__).parent.glob("*.c")))
def test_unit(name):
    done = subprocess.run(
        [BUILT / name],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        env={**os.environ, **SANITIZER_OPTIONS},
        timeout=300,
    )
    assert done.returncode == 0, done.stdout
