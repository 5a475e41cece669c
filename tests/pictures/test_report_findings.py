"""The page and the terminal tell the same findings."""

import random
import re

import pytest
from pages import each, find, table
from profiles import STEADY, folded, write_runs
from tool import run

pytestmark = pytest.mark.needs("chromium")


def program(worse, better, part, name):
    parts = {f"main;render;part_{index}": part for index in range(100)}
    return {**STEADY, **parts, "main;parse;worse": worse, "main;better": better, f"main;{name}": 2000}


def spread(cost):
    return {**{f"main;rest_{n}": 1000 for n in range(200)}, **{f"main;f{n}": cost * (n + 20) for n in range(45)}}


BASE, HEAD = program(1000, 3000, 10, "old"), program(2000, 1000, 20, "new")

# The sides, their runs, options, and the labels that lead the list.
CASES = {
    "every kind": (BASE, HEAD, 5, [], ["regressed", "improved", "regressed", "moved"]),
    "focused": (BASE, HEAD, 5, ["--focus", "parse"], ["regressed"]),
    "more than fit": (spread(50), spread(100), 5, [], ["regressed"] * 40),
    "no verdict": (STEADY, STEADY, 5, [], ["unconfirmed"] * 8),
    "one run": ({**STEADY, "main;hot": 1000}, {**STEADY, "main;hot": 3000}, 1, [], ["suspect"]),
}


def in_terminal(text):
    """Label, name and change. A move goes by the name that has the cost now."""
    found = re.findall(r"^(\w*) +(?:\w+ -> )?(\w+)(?: with callees)?  +([-+]?[\d,.]+) ", text, re.MULTILINE)
    return [[label or "unconfirmed", name, None if label == "moved" else change] for label, name, change in found]


@pytest.mark.parametrize("case", CASES)
def test_the_page_lists_the_terminal_s_findings(browser, write, tmp_path, case):
    base, head, runs, options, labels = CASES[case]
    args = *options, write_runs(write, "base", base, runs), write_runs(write, "head", head, runs)
    expected = in_terminal(run("diff", *args).out)
    if runs > 1 and labels[0] != "unconfirmed":  # beside verdicts, the page leaves the rest to its table
        expected = [finding for finding in expected if finding[0] != "unconfirmed"]
    run("report", *args, "-o", tmp_path / "report.html")
    browser.open(tmp_path / "report.html")
    browser.wait_for(find("footer"))
    browser.evaluate(f"while (!{find('#findings + .more')}.hidden) {find('#findings + .more')}.click()")
    parts = "['.badge', '.name', '.size strong'].map((part) => e.querySelector(part).textContent)"
    shown = each(browser, "#findings li", parts)
    assert [[label, name, None if label == "moved" else size] for label, name, size in shown] == expected
    assert [label for label, _, _ in shown[: len(labels)]] == labels


def test_the_page_s_table_is_in_order_beyond_its_findings(browser, write, tmp_path):
    numbers = random.Random(1).sample(range(80), 80)
    base = write("base", folded({f"f{n}": 1000 for n in numbers}))
    head = write("head", folded({f"f{n}": 3000 - n for n in numbers}))
    run("report", "--kind", "exact", base, head, "-o", tmp_path / "report.html")
    browser.open(tmp_path / "report.html")
    browser.wait_for(find("footer"))
    browser.evaluate(f"while (!{find('#functions .more')}.hidden) {find('#functions .more')}.click()")
    assert [cells[0] for cells in table(browser)] == [f"f{n}" for n in range(80)]
