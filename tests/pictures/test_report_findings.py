"""The page and the terminal tell the same findings."""

import random
import re

import pytest
from pages import each, show_all, table, text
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
    "every kind": (BASE, HEAD, 5, [], ["regressed", "improved", "moved"]),
    "focused": (BASE, HEAD, 5, ["--focus", "parse"], ["regressed"]),
    "more than fit": (spread(50), spread(100), 5, [], ["regressed"] * 40),
    "no verdict": (STEADY, STEADY, 5, [], ["unconfirmed"] * 8),
    "one run": ({**STEADY, "main;hot": 1000}, {**STEADY, "main;hot": 3000}, 1, [], ["suspect"]),
}


def in_terminal(text):
    """Label, name and change. A move goes by the name that has the cost now."""
    found = re.findall(r"^(\w*) +(?:\w+ -> )?(\w+)  +([-+]?[\d,.]+) ", text, re.MULTILINE)
    return [[label or "unconfirmed", name, None if label == "moved" else change] for label, name, change in found]


def on_page(browser, selector):
    parts = "['.badge', '.name', '.size strong'].map((part) => e.querySelector(part).textContent)"
    shown = each(browser, f"{selector} li", parts)
    return [[label, name, None if label == "moved" else size] for label, name, size in shown]


@pytest.mark.parametrize("case", CASES)
def test_the_page_lists_the_terminal_s_findings(browser, show, write, case):
    base, head, runs, options, labels = CASES[case]
    args = *options, write_runs(write, "base", base, runs), write_runs(write, "head", head, runs)
    causes, functions = map(in_terminal, re.split(r"^ +function +change", run("diff", *args).out, flags=re.MULTILINE))
    if runs > 1 and labels[0] != "unconfirmed":  # beside verdicts, the page leaves the rest to its table
        functions = [finding for finding in functions if finding[0] != "unconfirmed"]
    show(*args)
    show_all(browser, "main")
    assert on_page(browser, "#findings") == functions
    assert [label for label, _, _ in functions[: len(labels)]] == labels
    # The terminal stops at eight causes of a verdict.
    assert on_page(browser, "#causes")[:8] == causes
    assert bool(causes) == (case != "no verdict") == text(browser, "#causes h2").startswith("Causes")


def test_the_page_s_table_is_in_order_beyond_its_findings(browser, show, write):
    numbers = random.Random(1).sample(range(80), 80)
    base = write("base", folded({f"f{n}": 1000 for n in numbers}))
    head = write("head", folded({f"f{n}": 3000 - n for n in numbers}))
    show("--kind", "exact", base, head)
    show_all(browser, "#table")
    assert [cells[0] for cells in table(browser)] == [f"f{n}" for n in range(80)]
