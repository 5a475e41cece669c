"""Histories with a known truth, and what the tests read from the answers."""

import pytest
from profiles import callgrind
from simulated_history import History
from tool import ask

COSTS = History().costs


def cost_of(function):
    return sum(cost for stack, cost in COSTS.items() if function in stack.split(";"))


def near(cost):
    """At the usual speed of machines that vary by a tenth."""
    return pytest.approx(cost, rel=0.15)


def simulate(folder, *edits, options=(), status=0, **plan):
    names = History(edits=edits, **plan).write(folder)
    return ask("history", *options, *names, cwd=folder, status=status)


def steps(document, key="steps"):
    """[(the first version that has it, verdict, name)]"""
    return [(step.get("after") or step["from"], cause["verdict"], cause["name"])
            for step in document[key] for cause in step["causes"]]


def drifts(document):
    return [drift["name"] for drift in document["drifts"]]


def exact_versions(write, versions):
    """Each version is {function: self cost}; main calls them all."""
    names = [f"v{index}" for index in range(len(versions))]
    for name, selves in zip(names, versions):
        write(name, callgrind({"main": 1000, **selves}, {("main", each): (10, cost) for each, cost in selves.items()}))
    return names
