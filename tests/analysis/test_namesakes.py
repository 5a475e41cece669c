"""Functions that share a name and a file are paired on evidence."""

import json
import random

import pytest
from profiles import write_side
from tool import ask

ANONYMOUS = "(anonymous)"


def cpuprofile(stacks):
    """`stacks` is {`outer;inner`: samples}, where a frame is a name, or the line of an anonymous function."""
    nodes = {(): {"id": 1, "callFrame": {"functionName": "(root)", "url": "", "lineNumber": -1}, "children": []}}
    samples = []
    for stack, count in stacks.items():
        path = ()
        for frame in stack.split(";"):
            parent, path = nodes[path], (*path, frame)
            if path not in nodes:
                name, _, line = f"@{frame}".partition("@") if frame.isdigit() else frame.partition("@")
                place = {"url": "file:///app/a.js" if line else "", "lineNumber": int(line or 0) - 1}
                nodes[path] = {"id": len(nodes) + 1, "callFrame": {"functionName": name, **place}, "children": []}
                parent["children"].append(len(nodes))
        samples += [nodes[path]["id"]] * count
    times = {"startTime": 0, "endTime": 1000 * len(samples), "timeDeltas": [1000] * len(samples)}
    return json.dumps({"nodes": list(nodes.values()), "samples": samples, **times})


@pytest.fixture
def pairs(write):
    def of(base, head, name=ANONYMOUS):
        """(base samples, head samples) of each row of that name, callees included."""
        document = ask("diff", "--metric", "samples", write("base", cpuprofile(base)), write("head", cpuprofile(head)))
        found = [each for each in document["functions"] if each["name"] == name]
        return sorted((each["base"]["total"], each["head"]["total"]) for each in found)

    return of


def test_one_is_added_before_the_others(pairs):
    base = {"main;a;10": 500, "main;b;20": 300}
    head = {"main;c;10": 100, "main;a;20": 510, "main;b;30": 310}
    assert pairs(base, head) == [(0, 100), (300, 310), (500, 510)]


def test_two_swap_places_and_keep_their_callers(pairs):
    """By line or by cost, they would be paired the other way."""
    base, head = {"main;a;10": 500, "main;b;20": 300}, {"main;a;20": 301, "main;b;10": 501}
    assert pairs(base, head) == [(300, 501), (500, 301)]


def test_two_swap_places_and_keep_their_callees(pairs):
    base, head = {"main;10;read": 500, "main;20;write": 300}, {"main;20;read": 301, "main;10;write": 501}
    assert pairs(base, head) == [(300, 501), (500, 301)]


def test_two_that_stay_in_place_and_swap_costs_have_changed(pairs):
    assert pairs({"main;10": 500, "main;20": 300}, {"main;10": 301, "main;20": 501}) == [(300, 501), (500, 301)]


@pytest.mark.parametrize("shift, pair", [(10, (500, 300)), (0, (500, 500))])
def test_lines_follow_the_shift_of_named_neighbours(pairs, shift, pair):
    """Both sides have lines 20 and 30. If the file moved by 10, the head's 30 is the base's 20."""

    def program(shift):
        return {"main;20": 500, "main;30": 300, f"main;above@{5 + shift}": 90, f"main;below@{50 + shift}": 90}

    assert pair in pairs(program(0), program(shift))


def test_cold_ones_that_only_one_side_sampled_do_not_displace_the_hot(pairs):
    base = {"main;3": 1, "main;7": 1, "main;40": 3000, "main;60": 2000}
    head = {"main;41": 3010, "main;61": 2010, "main;80": 1, "main;95": 1}
    assert pairs(base, head)[-2:] == [(2000, 2010), (3000, 3010)]


def test_a_lone_one_elsewhere_with_other_callers_is_another_function(pairs):
    callers = {"main;a": 3000, "main;b": 3000}
    assert pairs(callers | {"main;a;10": 500}, callers | {"main;b;90": 50}) == [(0, 50), (500, 0)]


def test_methods_of_one_name_are_paired_in_the_same_way(pairs):
    base, head = {"main;a;run@10": 500, "main;b;run@20": 300}, {"main;b;run@10": 501, "main;a;run@20": 301}
    assert pairs(base, head, "run") == [(300, 501), (500, 301)]


@pytest.mark.parametrize("seed, slower", [(1, None), (2, None), (3, 5000)])
def test_ten_thousand_in_one_file_shifted_by_a_few_lines(write, seed, slower):
    """A few are hot. Each run samples another third of the rest, whose lines repeat every three, as does the shift."""
    draw = random.Random(seed)
    hot = {index: draw.randint(100, 600) for index in range(0, 10000, 250)}

    def one_run(shift, slower):
        counts = {index: draw.random() < 0.3 for index in range(10000)}
        counts |= {index: round(draw.gauss(cost, 3)) * (3 if index == slower else 1) for index, cost in hot.items()}
        return cpuprofile({f"main;{3 * index + 1 + shift}": count for index, count in counts.items() if count})

    base = write_side(write, "base", [one_run(0, None) for _ in range(4)])
    document = ask("diff", base, write_side(write, "head", [one_run(3, slower) for _ in range(4)]))
    found = [(each["verdict"], each["line"]) for each in document["functions"] if each["verdict"] != "no-evidence"]
    assert found == ([("regressed", 3 * slower + 4)] if slower else [])


def xdebug(closures):
    """`closures` is {line: (calls, cost)}."""
    own, calling = "events: Ir\nfl=/app/a.php\n", "fn={main}\n1 1000\n"
    for line, (calls, cost) in closures.items():
        name = f"{{closure:/app/a.php:{line}-{line + 2}}}"
        own += f"fn={name}\n{line} {cost}\n"
        calling += f"cfn={name}\ncalls={calls} {line}\n1 {cost}\n"
    return f"version: 1\n{own}{calling}"


@pytest.mark.parametrize("added", [{}, {70: 999}])
def test_closures_keep_their_order_through_many_edits_between_them(write, added):
    """As in a generated parser, they stand three lines apart. The head has a comment above every third one."""
    draw = random.Random(1)
    calls = {index: draw.randint(1, 300) for index in range(150) if index not in added}

    def program(calls, line_of):
        return xdebug({line_of(index): (n, round(100 * n * draw.uniform(0.6, 1.4))) for index, n in calls.items()})

    base = write("base", program(calls, lambda index: 10 + 3 * index))
    head = write("head", program(calls | added, lambda index: 10 + 3 * (index + index // 3)))
    changes = [each["delta"]["calls"] for each in ask("diff", base, head)["functions"] if each["delta"]["calls"]]
    assert changes == list(added.values())


def test_closures_that_stay_in_place_and_swap_costs_have_changed(write):
    base, head = xdebug({10: (9, 90000), 20: (1, 10000)}), xdebug({10: (1, 10000), 20: (9, 90000)})
    document = ask("diff", write("base", base), write("head", head))
    assert sorted(each["delta"]["self"] for each in document["functions"]) == [-80000, 0, 80000]
