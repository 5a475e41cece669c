"""The order of a side's runs changes nothing, however much they differ in how they describe one program."""

import random
import re

import pytest
from profiles import folded
from sampled_runs import Frame, Sample, as_callgrind, as_perf_script, as_speedscope
from tool import ask

THREADS = ("app", "worker")


def draw_run(draw, slowdown):
    checkout = f"/ci/job-{draw.randrange(4)}/repo"
    app, temporary = f"{checkout}/app", f"/tmp/tmp{draw.randrange(10**6):06}/libjit.so"
    main = Frame("main", f"{checkout}/src/main.c", 3, app)
    steady = [Frame(f"steady_{index}", f"{checkout}/src/core.c", 10 * index + 5, app) for index in range(6)]
    rare = [
        *(Frame("init", f"{checkout}/{folder}/util.c", 7, f"{checkout}/{folder}/plugin.so") for folder in "ab"),
        *(Frame(f"only_{folder}", f"{checkout}/{folder}/util.c", 40, app) for folder in "ab"),
        *(Frame("get", f"{checkout}/src/models.c", line, app) for line in (10, 50, 90)),
        *(Frame(f"0x7f{draw.randrange(2**24):06x}{offset}", "", 1, temporary) for offset in ("010", "a40")),
        Frame("compiled", f"/tmp/tmp{draw.randrange(10**6):06}.c", 1, temporary),
    ]
    costs = {(main, frame): 30 + draw.randrange(4) for frame in steady}
    costs[main, steady[0]] *= slowdown
    for frame in rare:
        if draw.random() < 0.6:
            costs[main, draw.choice(steady[:2]), frame] = draw.randint(1, 12)
    threads = [f"{name} {draw.randrange(1000, 9999)}" for name in THREADS]
    samples = [Sample(draw.choice(threads), stack, count) for stack, count in costs.items()]
    draw.shuffle(samples)
    return samples


WRITERS = {
    "modules and periods": lambda draw, run: as_perf_script(run, draw.choice((250000, 1000000, 3000000))),
    "files": lambda draw, run: as_speedscope(run),
    "call graph": lambda draw, run: as_callgrind(run),
}

QUESTIONS = [
    ("top", 1),
    ("top --by file", 1),
    ("top --by module --mean", 1),
    ("calls --function .", 1),
    ("tree", 1),
    ("calls --function .", 2),
    ("tree", 2),
    ("check", 2),
    ("check --by module", 2),
    ("check --by thread", 2),
    ("diff --kind sampled --hide steady_1", 2),
]


def assert_same(actual, expected, place):
    if isinstance(expected, dict):
        assert list(actual) == list(expected), place
        for key in expected:
            assert_same(actual[key], expected[key], f"{place}.{key}")
    elif isinstance(expected, list):
        assert len(actual) == len(expected), place
        for index, pair in enumerate(zip(actual, expected)):
            assert_same(*pair, f"{place}[{index}]")
    elif isinstance(expected, (int, float)):
        assert actual == pytest.approx(expected, rel=1e-5, abs=1e-5), place
    else:
        assert actual == expected, place


def answer(words, sides):
    """A warning names one of the runs that it is about, and says how that one differs."""
    document = ask(*words, *(part for side in sides for part in ("{", *side, "}")), status=None)
    warnings = document["warnings"]
    document["warnings"] = [(each["code"], re.sub(r"/\S+|\d[\d,.]*", "", each["message"])) for each in warnings]
    return document


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", WRITERS)
def test_shuffled_runs_give_the_same_answers(write, kind, seed):
    draw = random.Random(seed)
    sides = [
        [write(f"{name}/{index}", WRITERS[kind](draw, draw_run(draw, slowdown))) for index in range(draw.randint(3, 6))]
        for name, slowdown in (("base", 1), ("head", 3))
    ]
    orders = [[side[::-1] for side in sides], [draw.sample(side, len(side)) for side in sides]]
    metric = ["--metric", "samples"] if kind == "modules and periods" and seed % 2 else []
    for question, side_count in QUESTIONS:
        words = question.split() + metric
        expected = answer(words, sides[:side_count])
        assert expected.get("functions") or expected["roots"]
        for order in orders:
            assert_same(answer(words, order[:side_count]), expected, question)


def test_order_does_not_choose_between_callees_that_may_have_been_split_out(write):
    base = [write("base", folded({"p": 3000}))]
    head = [write(one, folded({"p": 2000, f"p;{one}": 1000, f"p;{two}": 1000})) for one, two in ("ab", "ba")]
    words = ["check", "--kind", "exact", "--function", "^a$"]
    assert answer(words, [base, head])["gate"] == answer(words, [base, head[::-1]])["gate"]
