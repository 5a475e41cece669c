"""A function whose name each run makes anew is one row, by its callers, callees and cost."""

import random

import pytest
from profiles import STEADY, folded, write_side
from tool import ask

FORMS = ["Cart$$Lambda${number}/0x0000000800{address:06x}.apply", "Cart$$Lambda/0x00007f0000{address:06x}.apply"]


@pytest.fixture(params=FORMS)
def lambdas(request, write):
    def compare(base, head):
        """Each run is a list of (stack with {} for a lambda, cost). Gives the (base, head) totals of the lambdas."""
        draw = random.Random(1)

        def one_run(stacks):
            noisy = {stack: round(draw.gauss(cost, 10)) for stack, cost in STEADY.items()}
            for stack, cost in stacks:
                name = request.param.format(number=draw.randrange(999), address=draw.randrange(1 << 24))
                noisy[stack.replace("{}", name)] = cost
            return folded(noisy)

        sides = [write_side(write, name, [one_run(run) for run in runs]) for name, runs in (("a", base), ("b", head))]
        rows = [each for each in ask("diff", *sides)["functions"] if "$$Lambda" in each["name"]]
        return sorted((each["base"]["total"], each["head"]["total"]) for each in rows)

    return compare


@pytest.mark.parametrize("caller", ["init", "checkout"])
def test_a_cold_one_in_some_runs_does_not_split_the_hot_one(lambdas, caller):
    def side(hot, runs_with_cold):
        return [[("main;checkout;{}", hot)] + [(f"main;{caller};{{}}", 1)] * (run < runs_with_cold) for run in range(5)]

    assert lambdas(side(600, 2), side(900, 3))[-1] == (600, 900)


@pytest.mark.parametrize("stacks", [("main;a;{}", "main;b;{}"), ("main;{};a", "main;{};b")])
def test_callers_or_callees_count_before_cost(lambdas, stacks):
    """In each side, now one costs more and now the other."""
    base = [list(zip(stacks, costs)) for costs in ((500, 400), (300, 440), (520, 420), (280, 460))]
    assert lambdas(base, base) == [(400, 400), (430, 430)]


def test_one_with_other_callers_in_each_run_is_still_one(lambdas):
    base = [[(f"main;caller_{run};{{}}", 500)] for run in range(4)]
    assert lambdas(base, base) == [(500, 500)]
