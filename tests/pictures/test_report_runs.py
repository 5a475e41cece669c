"""The dots that the page draws for a function's runs."""

import pytest
from pages import each, find, select
from profiles import STEADY, folded, write_side
from tool import run

pytestmark = pytest.mark.needs("chromium")

STACKS = {**STEADY, "main;hash": 1200}


@pytest.fixture
def dots_of_hash(browser, tmp_path):
    def read_dots(*args):
        run("report", *args, "-o", tmp_path / "report.html")
        browser.open(tmp_path / "report.html")
        browser.wait_for(find("footer"))
        select(browser, "hash")
        return each(browser, "#details .self circle", "e.textContent.split(': ')[1]")

    return read_dots


def timed(write, name, lengths):
    return write_side(write, name, (folded(STACKS, seconds) for seconds in lengths))


def test_timed_runs_at_equal_speed_are_in_the_base_s_time(dots_of_hash, write):
    """`hash` has a tenth of the samples, and the base takes 2 s on average."""
    assert dots_of_hash(timed(write, "base", (1, 3)), timed(write, "head", (4, 6)))[4:] == ["0.200 s"] * 4


def test_exact_counts_are_drawn_only_as_measured(dots_of_hash, write):
    sides = timed(write, "base", (1, 3)), write("head", folded({**STACKS, "main;hash": 2400}))
    assert len(dots_of_hash("--kind", "exact", "--metric", "samples", *sides)) == 3
