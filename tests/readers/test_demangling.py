"""Mangled names in any format. The expected names are c++filt's."""

import json

import pytest
from profiles import callgrind, folded, perf_script
from tool import ask, figures, run

SYMBOLS = {
    "_ZN4shop4areaEi": 1,
    "_ZN4shop4areaEi.isra.0.cold": 20,
    "_ZN4shop4areaEd": 300,
    "_ZL4packi.__uniq.1234.llvm.777": 4000,
    "_ZN4shop4grow17h0a1b2c3d4e5f6071E.llvm.11223344": 50000,
    "_RINvCs6GmmlP4bgsG_1r4growhKj3_EB2_": 600000,
    "_RTC_CheckStackVars": 7000000,
}
NOT_CPLUS = [("shop::grow", 50000), ("r::grow::<u8, 3>", 600000), ("_RTC_CheckStackVars", 7000000)]


def speedscope(costs):
    samples = {"samples": [[i] for i in range(len(costs))], "weights": list(costs.values())}
    frames = [{"name": name, "file": "a.cpp"} for name in costs]
    return json.dumps({"shared": {"frames": frames}, "profiles": [{"type": "sampled", "unit": "none", **samples}]})


def script(costs):
    return "".join(perf_script([("app 1", name, 1)], period=cost) for name, cost in costs.items())


def trace_event(costs):
    return json.dumps([{"ph": "X", "name": n, "ts": 0, "dur": c / 1000, "tid": c} for n, c in costs.items()])


def rows(path):
    return sorted(((f["name"], round(f["self"])) for f in ask("top", path)["functions"]), key=lambda row: row[1])


@pytest.mark.parametrize("writer", [folded, script, speedscope, trace_event])
def test_stacks_lose_parameters_but_overloads_stay_apart(write, writer):
    assert rows(write("in", writer(SYMBOLS))) == [("shop::area", 21), ("shop::area", 300), ("pack", 4000), *NOT_CPLUS]


def test_callgrind_keeps_parameters_as_valgrind_does(write):
    assert rows(write("in", callgrind(SYMBOLS))) == [
        ("shop::area(int)", 1),
        ("shop::area(int) [clone .isra.0] [clone .cold]", 20),
        ("shop::area(double)", 300),
        ("pack(int) [clone .__uniq.1234] [clone .llvm.777]", 4000),
        *NOT_CPLUS,
    ]


def test_a_call_graph_keeps_its_calls_and_totals(write):
    text = "events: Ir\nfn=main\n1 5\ncfn=_Z1fi\ncalls=2 1\n1 30\nfn=_Z1fi\n1 10\ncfn=_Z1fi'2\ncalls=4 1\n1 20\n"
    document = ask("top", write("in", text + "fn=_Z1fi'2\n1 20\n"))
    assert figures(document, "self", "total", "calls")["f(int)"] == (30, 30, 6)


def test_the_symbols_of_one_constructor_are_one_function(write):
    assert rows(write("in", folded({"_ZN4CartC1Ei": 1, "_ZN4CartC2Ei": 2}))) == [("Cart::Cart", 3)]


def test_a_drop_in_leaves_names_mangled(write):
    path = write("in", "main;_ZN4shop4areaEi 3\n")
    assert run("difffolded", path, path).out == "main;_ZN4shop4areaEi 3 3\n"
