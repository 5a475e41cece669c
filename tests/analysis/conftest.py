import pytest
from profiles import STEADY, write_runs


@pytest.fixture
def sides(write):
    """Five noisy runs a side, of these stacks and some steady ones."""
    return lambda base, head: (
        write_runs(write, "base", {**STEADY, **base}),
        write_runs(write, "head", {**STEADY, **head}),
    )
