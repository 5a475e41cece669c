import json
import subprocess

import pytest
from tool import FIXTURES, ask, figures, refusal, row, run, warning_codes

XHGUI = FIXTURES / "xhprof" / "xhgui.jsonl"
SHOP = FIXTURES / "xhprof" / "shop.xhprof"


@pytest.fixture
def entries(write):
    """A file from {key: wall time}, with one call for each."""
    return lambda times: write("run.json", json.dumps({key: {"ct": 1, "wt": wt} for key, wt in times.items()}))


def callees(document, name):
    return {edge["name"]: (edge["total"], edge["calls"]) for edge in row(document, name)["callees"]}


def test_self_is_what_comes_in_minus_what_goes_out():
    top = ask("top", FIXTURES / "xhprof" / "wall-time-only.json")
    assert (top["format"], top["metric"], top["kind"], top["total"]) == ("xhprof", "wt", "traced", 1_000_000)
    assert figures(top, "self", "total", "calls") == {
        "main()": (100_000, 1_000_000, 1),
        "route": (170_000, 200_000, 1),
        "draw_page": (100_000, 700_000, 1),
        "lookup": (450_000, 450_000, 3),
        "escape": (180_000, 180_000, 12),
    }


def test_memory_has_self_costs_too_and_they_may_be_negative():
    def costs(metric):
        return figures(ask("top", "--select-run", 1, "--metric", metric, XHGUI))

    assert costs("mu") == {"main()": (-100, 900), "App\\View::draw": (1400, 1000), "flush": (-400, -400)}
    assert costs("pmu")["main()"] == (200, 500)


def test_a_tideways_recording_has_several_roots():
    # The figures come from a separate script over PHP's own unserialize().
    top = ask("top", SHOP)
    assert top["total"] == 8_928_862_000
    assert figures(top, "self", "total", "calls")["render_menu"] == (196_301_000, 2_813_368_000, 6000)
    assert ask("top", "--metric", "cpu", SHOP)["total"] == 1_646_236_000


@pytest.mark.needs("php")
@pytest.mark.parametrize("metric", ["wt", "mu", "calls"])
def test_serialized_data_reads_like_phps_json_of_it(write, metric):
    script = "echo json_encode(unserialize(file_get_contents($argv[1])));"
    converted = subprocess.run(["php", "-n", "-r", script, SHOP], capture_output=True, check=True).stdout
    assert ask("calls", "--metric", metric, write("run.json", converted)) == ask("calls", "--metric", metric, SHOP)


def test_recursion_counts_once(entries):
    path = entries({"main()": 100, "main()==>f": 90, "f==>f@1": 70, "f@1==>f@2": 40, "f@2==>g": 5})
    calls = ask("calls", path)
    assert figures(calls, "self", "total", "calls")["f"] == (85_000, 90_000, 3)
    assert callees(calls, "f") == {"f": (70_000, 2), "g": (5000, 1)}


def test_mutual_recursion_counts_once(entries):
    path = entries({"a": 100, "a==>b": 80, "b==>a@1": 60, "a@1==>b@1": 30, "b@1==>a@2": 10})
    calls = ask("calls", path)
    assert figures(calls) == {"a": (60_000, 100_000), "b": (40_000, 80_000)}
    assert (callees(calls, "a"), callees(calls, "b")) == ({"b": (80_000, 2)}, {"a": (60_000, 2)})


def test_an_edge_total_that_the_file_cannot_tell_is_null(entries):
    # a@1==>b@1 may lie within a==>b, or within c==>b.
    path = entries({"a": 100, "a==>b": 40, "a==>c": 50, "c==>b": 45, "b==>a@1": 30, "a@1==>b@1": 10})
    assert callees(ask("calls", path), "a")["b"] == (None, 2)


def test_a_caller_without_an_entry_does_not_cancel_its_callees(entries):
    top = ask("top", entries({"main()==>f": 30, "f==>g": 10}))
    assert (top["total"], figures(top)["main()"], warning_codes(top)) == (30_000, (0, 30_000), ["damaged"])


def test_runs_are_numbered_with_the_empty_ones(write):
    export = write("export.json", "[" + ",".join(XHGUI.read_text().splitlines()) + "]")
    for path in (XHGUI, export):
        assert ask("top", path)["total"] == 240_000
        assert figures(ask("top", "--select-run", 3, path), "self") == {"main()": 50_000, "App\\View::draw": 90_000}


def test_only_url_and_host_are_taken_from_the_request():
    shown = run("info", "--json", "--select-run", 1, XHGUI).out
    assert '"/cart"' in shown and "shop.example" in shown
    assert "hidden-value" not in shown


def test_mongodb_numbers_and_void_entries(write):
    profile = {"main()": {"ct": {"$numberInt": "1"}, "wt": {"$numberLong": "9"}, "mem_aa": {"$numberDouble": "64.0"}}}
    profile |= {"a": "", "main()==>b": None, "main()==>c": False, "main()==>d": {}, "main()==>e": []}
    path = write("export.json", json.dumps({"_id": {"$oid": "0a"}, "profile": profile, "meta": {}}))
    assert figures(ask("top", path), "self", "calls") == {"main()": (9000, 1)}
    assert ask("top", "--metric", "mem.aa", path)["total"] == 64


def test_the_sampling_mode_gives_stacks(write):
    samples = {"1.100000": "main()==>f==>f@1", "1.200000": "main()==>f", "1.300000": "main()"}
    top = ask("top", write("run.json", json.dumps(samples)))
    assert (top["metric"], figures(top)) == ("samples", {"main()": (1, 3), "f": (2, 2)})


def test_serialized_strings_are_read_by_their_length_in_bytes(write):
    name = 'N\\größe";}\n'.encode()
    text = b'log line\na:1:{s:%d:"%s";a:2:{s:2:"ct";i:2;s:2:"wt";d:1.5;}}\n' % (len(name), name)
    top = ask("top", write("run.xhprof", text))
    assert (figures(top, "self", "calls"), warning_codes(top)) == ({name.decode(): (1500, 2)}, ["stray-lines"])


@pytest.mark.parametrize(
    "text, message",
    [
        ('a:1:{s:5:"main()";N;}', "offset 15: expected a string to end where its length says"),
        ('a:1:{s:6:"ma\0\0\0)";N;}', "expected a key without a block of zero bytes"),
        ('a:1:{s:99999999999:"main()', "but the file is cut short"),
        ('a:2:{s:6:"main()";a:1:{s:2:"wt";i:5;}}', "offset 37: expected an array's next key"),
        ('a:1:{s:6:"main()";a:1:{s:2:"wt";d:NAN;}}', "offset 34: expected a finite number"),
        ('a:1:{s:4:"user";s:3:"abc";}', "run 1: expected a map"),
        ('{"main()": {"wt": "soon"}}', "run 1, entry 'main()': expected a number for wt"),
        ('{"main()": {"wt": 1e30}}', "expected a number for wt"),
        ('{"main()": {"ct": -1, "wt": 1}}', "expected a count for ct"),
        ('[{"main()": {"wt": 1}}, {"x": 1}]', "run 2: expected a map"),
        ('{"main()": {"ct": 1, "wt": 0}}', "holds no cost"),
    ],
)
def test_bad_input(write, text, message):
    assert message in refusal("top", write("bad.xhprof", text))


@pytest.mark.parametrize("length", [15, 16, 17, 100])
def test_a_chain_of_calls_that_fills_batches_of_entries(entries, length):
    """Function n takes `length - n` microseconds, of which all but one go to the next."""
    names = ["main()"] + [f"f{n}" for n in range(1, length)]
    keys = ["main()"] + [f"{caller}==>{callee}" for caller, callee in zip(names, names[1:])]
    top = ask("top", "--limit", 0, entries({key: length - n for n, key in enumerate(keys)}))
    assert figures(top) == {name: (1000, 1000 * (length - n)) for n, name in enumerate(names)}
