import pytest

from tool import run


@pytest.fixture
def record(tmp_path):
    """record(arguments...) makes one run in tmp_path/runs, and gives the finished profdiff."""
    return lambda *args, **options: run("record", "-o", tmp_path / "runs", "-r1", "-w0", *args, **options)
