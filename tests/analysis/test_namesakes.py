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
                place = {"url": "file:///a.js", "lineNumber": int(line) - 1, "columnNumber": 4} if line else {}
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


def test_each_stretch_of_a_file_has_its_own_shift(pairs):
    """The costs would pair them in reverse, and the added one spoils their order."""
    lines, costs = (10, 23, 31, 58, 74, 99), (500, 490, 480, 470, 460, 450)
    base = {f"main;{line}": cost for line, cost in zip(lines, costs)}
    head = {f"main;{line + (2 if line < 50 else 9)}": cost for line, cost in zip(lines, reversed(costs))}
    assert pairs(base, head | {"main;3": 50}) == [(0, 50), *sorted(zip(costs, reversed(costs)))]


def test_one_that_got_slower_stays_in_its_stretch(pairs):
    """A shift of 10 suits the last two, and would lead from line 20 to a function that costs what it did."""
    base = {"main;5": 800, "main;20": 100, "main;41": 700, "main;70": 600, "main;83": 500}
    head = {"main;5": 800, "main;20": 300, "main;30": 100, "main;41": 700, "main;80": 600, "main;93": 500}
    assert (100, 300) in pairs(base, head)


def test_between_named_functions_that_stayed_the_others_stayed_too(pairs):
    """A shift of 10 would fit the costs better."""
    anchors = {"main;above@5": 90, "main;below@90": 90}
    base = {"main;20": 100, "main;30": 400, "main;40": 1600, "main;50": 6400}
    head = {"main;20": 25, "main;30": 100, "main;40": 400, "main;50": 1600, "main;60": 6400}
    assert (6400, 1600) in pairs(anchors | base, anchors | head)


def test_order_decides_where_lines_do_not(pairs):
    assert pairs({"main;10": 500, "main;20": 400}, {"main;13": 400, "main;31": 500}) == [(400, 500), (500, 400)]


def test_cost_decides_where_order_does_not(pairs):
    head = {"main;13": 190, "main;31": 510, "main;47": 10}
    assert pairs({"main;10": 500, "main;20": 200}, head) == [(0, 10), (200, 190), (500, 510)]


def test_a_cold_one_needs_more_than_its_caller_and_cost(pairs):
    found = pairs({"main;5": 9000, "main;10": 2}, {"main;5": 9000, "main;77": 2, "main;99": 3})
    assert found == [(0, 2), (0, 3), (2, 0), (9000, 9000)]


def test_renamed_callers_tell_them_apart(pairs):
    base = {"main;load_file;10": 500, "main;draw_page;20": 300}
    head = {"main;load_files;20": 301, "main;draw_pages;10": 501}
    assert pairs(base, head) == [(300, 501), (500, 301)]


def test_a_minifier_gives_its_names_out_anew(pairs):
    base, head = {"main;a;e@1": 500, "main;b;t@2": 300}, {"main;a;t@1": 510, "main;b;e@2": 310}
    assert pairs(base, head, "t") == [(500, 510)]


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


def test_calls_tell_where_a_closure_of_the_same_cost_was_added(write):
    calls = [7, 300, 40, 900, 2, 150]
    base = xdebug({10 + 7 * index: (n, 5000) for index, n in enumerate(calls)})
    head = xdebug({3 + 11 * index: (n, 5000) for index, n in enumerate([*calls[:3], 11, *calls[3:]])})
    document = ask("diff", write("base", base), write("head", head))
    assert [each["delta"]["calls"] for each in document["functions"] if each["delta"]["calls"]] == [11]


def test_closures_that_stay_in_place_and_swap_costs_have_changed(write):
    base, head = xdebug({10: (9, 90000), 20: (1, 10000)}), xdebug({10: (1, 10000), 20: (9, 90000)})
    document = ask("diff", write("base", base), write("head", head))
    assert sorted(each["delta"]["self"] for each in document["functions"]) == [-80000, 0, 80000]
