"""The README's opening example is what profdiff prints for the recordings in examples/pyyaml."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest

from tool import ROOT, run
from transcripts import code_blocks, exchanges


@pytest.mark.needs("git")
@pytest.mark.skipif(not Path("/usr/lib/python3/dist-packages/yaml").exists(), reason="it needs Debian's python3-yaml")
def test_the_opening_example_is_true(tmp_path):
    (_, setup), *_ = code_blocks(ROOT / "examples/README.md", "sh")
    environment = {"PATH": os.environ["PATH"], "HOME": tmp_path, "TMPDIR": tmp_path}
    repository = subprocess.check_output(["bash", "-ec", f"{setup}pwd"], cwd=ROOT, env=environment, text=True).strip()

    ((_, block),) = code_blocks(ROOT / "README.md", "console")
    ((command, output),) = exchanges(block)
    program, *arguments = shlex.split(command)
    done = run(*arguments, cwd=repository)
    assert (program, done.out, done.err) == ("profdiff", output, "")

    edited = (Path(repository) / "yaml/resolver.py").read_text().splitlines()
    (line,) = [number for number, text in enumerate(edited, 1) if "deepcopy" in text]
    assert f"resolver.py:{line}, edited" in output
