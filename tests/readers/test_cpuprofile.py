import json
from collections import Counter

import pytest
from tool import FIXTURES, ask, figures, refusal, row


def node(number, name, line=0, column=0, **links):
    frame = {"functionName": name, "url": "a.js", "lineNumber": line, "columnNumber": column}
    return {"id": number, "callFrame": frame, **links}


NODES = [node(1, "(root)", children=[2]), node(2, "outer", children=[3]), node(3, "inner", line=9)]


@pytest.fixture
def profile(write):
    def write_profile(**changes):
        fields = {"nodes": NODES, "startTime": 0, "endTime": 100, "samples": [2, 3], "timeDeltas": [10, 20]}
        return write("a.cpuprofile", json.dumps(fields | changes))

    return write_profile


def test_recursion_counts_once():
    top = ask("top", FIXTURES / "cpuprofile" / "recursion.cpuprofile")
    assert (top["format"], top["metric"], top["kind"]) == ("cpuprofile", "time", "sampled")
    assert figures(top) == {"start": (1e6, 8e6), "visit": (4e6, 6e6), "weigh": (2e6, 2e6), "report": (1e6, 1e6)}


def test_a_node_recording_agrees_with_a_direct_count():
    path = FIXTURES / "cpuprofile" / "node.cpuprofile"
    recorded = json.loads(path.read_text())
    names = {n["id"]: n["callFrame"]["functionName"] or "(anonymous)" for n in recorded["nodes"]}
    found = Counter()
    for function in ask("top", "--metric", "samples", path)["functions"]:
        found[function["name"]] += function["self"]
    assert +found == Counter(names[sample] for sample in recorded["samples"])
    assert ask("top", path)["total"] == (recorded["endTime"] - recorded["startTime"] - recorded["timeDeltas"][0]) * 1000


def test_a_sample_lasts_until_the_next_and_the_last_until_the_end(profile):
    assert figures(ask("top", profile())) == {"outer": (20_000, 90_000), "inner": (70_000, 70_000)}
    assert ask("top", profile(endTime=5))["total"] == 20_000


def test_samples_out_of_order_are_sorted(profile):
    # At 10, 50 and 40.
    top = ask("top", profile(samples=[2, 3, 2], timeDeltas=[10, 40, -10]))
    assert figures(top, "self") == {"outer": 40_000, "inner": 50_000}


def test_lines_count_from_one_and_tell_functions_apart(profile):
    assert row(ask("top", profile()), "inner")["line"] == 10
    nodes = [node(1, "(root)"), node(2, "", parent=1), node(3, "", column=50, parent=1)]
    functions = ask("top", profile(nodes=nodes))["functions"]
    assert [(f["name"], f["self"]) for f in functions] == [("(anonymous)", 70_000), ("(anonymous)", 20_000)]


def test_the_protocols_answer_is_unwrapped(profile, write):
    assert ask("top", write("answer.json", '{"profile": %s}' % profile().read_text()))["total"] == 90_000


def test_the_nested_layout(write):
    leaf = {"id": 3, "functionName": "inner", "lineNumber": 9, "hitCount": 7, "children": []}
    outer = {"id": 2, "functionName": "outer", "hitCount": 1, "children": [leaf]}
    fields = {"head": {"id": 1, "functionName": "(root)", "children": [outer]}, "startTime": 1, "endTime": 2}
    top = ask("top", write("a.json", json.dumps(fields | {"samples": [2, 3], "timestamps": [1_000_000, 1_250_000]})))
    assert figures(top, "self", "line") == {"outer": (0.25e9, None), "inner": (0.75e9, 9)}
    without_samples = ask("top", write("b.json", json.dumps(fields)))
    assert (without_samples["metric"], figures(without_samples)) == ("samples", {"outer": (1, 8), "inner": (7, 7)})


def test_a_stack_of_100000_nested_frames(write):
    opened = "".join('{"id": %d, "functionName": "f", "children": [' % i for i in range(100_000))
    path = write("deep.json", '{"head": ' + opened + "]}" * 100_000 + ', "samples": [99999]}')
    assert figures(ask("top", path)) == {"f": (1, 1)}


@pytest.mark.parametrize(
    "changes, message",
    [
        ({"samples": [2, 9]}, "samples[1]: expected a node with the id 9"),
        ({"timeDeltas": [10]}, "timeDeltas[1]: expected a number for each sample"),
        ({"nodes": NODES[:2]}, "nodes[1]: expected a node with the id 3"),
        ({"nodes": NODES + [node(3, "again")]}, "nodes[3]: expected an id"),
        ({"nodes": [node(2, "a", parent=3), node(3, "b", parent=2)]}, "found a circle"),
        ({"nodes": NODES + [node(4, "b", children=[3])]}, "nodes[2]: expected one parent"),
        ({"samples": []}, "holds no cost"),
        ({"nodes": [0, 1, 2]}, "not a profile in a known format"),
    ],
)
def test_bad_input(profile, changes, message):
    assert message in refusal("top", profile(**changes))


def nested(name, *children, **fields):
    return {"functionName": name, "children": children, **fields}


def test_a_nested_root_may_share_its_id(write):
    head = nested("app", nested("main", nested("work", id=1), id=0), id=0)
    top = ask("top", write("a.json", json.dumps({"head": head, "samples": [1, 0, 1, 1]})))
    assert figures(top) == {"app": (0, 4), "main": (1, 4), "work": (3, 3)}


def test_nested_nodes_need_ids_only_for_samples(write):
    head = nested("(root)", nested("a", hitCount=2, id=7), nested("b", nested("c", hitCount=5), id=7))
    assert figures(ask("top", write("a.json", json.dumps({"head": head})))) == {"a": (2, 2), "b": (0, 5), "c": (5, 5)}
    assert "nodes[2]: expected an id" in refusal("top", write("b.json", json.dumps({"head": head, "samples": [7]})))


def test_more_times_than_samples(write):
    document = {"nodes": [node(1, "a")], "samples": [1, 1], "timeDeltas": [10] * 5, "startTime": 0, "endTime": 50}
    message = refusal("top", write("a.json", json.dumps(document)))
    assert "timeDeltas: expected as many as there are samples (2), found 5" in message
