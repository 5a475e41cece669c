"""Filtering and grouping by labels. Go's figures are those of `go tool pprof`; the others are the written ones."""

import json
import re
import subprocess

import pytest
from profiles import STEADY, write_side
from timed_profiles import PHASES, firefox, pprof
from tool import ask, figures, refusal, row, run

SHOP = [
    ("main;cart;price", 30, [("route", "/cart"), ("tenant", "a")]),
    ("main;cart;price", 20, [("route", "/cart"), ("tenant", "b"), ("shard", 1)]),
    ("main;home", 7, [("route", "/"), ("tenant", "a"), ("shard", 12)]),
    ("main;gc", 3, [("route", "")]),
]

GO_PROGRAM = """package main
import ("context"; "os"; "runtime/pprof"; "time")
var sink int
//go:noinline
func spin(length time.Duration) {
    for end := time.Now().Add(length); time.Now().Before(end); { for i := 0; i < 1e5; i++ { sink += i } }
}
//go:noinline
func cart(context.Context) { spin(200 * time.Millisecond) }
//go:noinline
func search(context.Context) { spin(300 * time.Millisecond) }
func main() {
    file, _ := os.Create("cpu.pb.gz")
    pprof.StartCPUProfile(file)
    for _, tenant := range []string{"acme", "zenith"} {
        pprof.Do(context.Background(), pprof.Labels("route", "/cart", "tenant", tenant), cart)
        pprof.Do(context.Background(), pprof.Labels("route", "/search", "tenant", tenant), search)
    }
    spin(100 * time.Millisecond)
    pprof.StopCPUProfile()
}
"""


@pytest.fixture
def shop(write):
    return write("shop", pprof(SHOP))


def samples(*args):
    return ask(*args, "--metric", "samples")


def labels_of(*args):
    return {(label["key"], label["value"]): label["total"] for label in samples("info", *args)["labels"]}


def pprof_top(path, *options):
    command = [
        "go",
        "tool",
        "pprof",
        "-top",
        "-sample_index=samples",
        "-nodefraction=0",
        "-symbolize=none",
        *options,
        path,
    ]
    listing = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    rows = re.findall(r"^ *(\d+) +\S+% +\S+% +(\d+) +\S+% +(\S+)", listing, re.M)
    return {name: (int(flat), int(cumulative)) for flat, cumulative, name in rows}


@pytest.mark.needs("go")
def test_go_labels_filter_as_in_pprof_before_and_after_conversion(write, tmp_path):
    subprocess.run(["go", "run", write("app.go", GO_PROGRAM)], cwd=tmp_path, check=True)
    original, converted = tmp_path / "cpu.pb.gz", tmp_path / "converted.pb.gz"
    run("convert", original, "--to", "pprof", "-o", converted)
    for rule in ["route=/cart", "tenant=^z", "route=cart|search"]:
        expected = pprof_top(original, f"-tagfocus={rule}")
        assert "main.spin" in expected
        assert (
            figures(samples("top", original, "--label", rule)) == expected == pprof_top(converted, f"-tagfocus={rule}")
        )


@pytest.mark.needs("go")
def test_numbers_stay_numbers_for_pprof(shop, tmp_path):
    run("convert", shop, "--to", "pprof", "-o", tmp_path / "out.pb.gz")
    assert pprof_top(tmp_path / "out.pb.gz", "-tagfocus=shard=10:") == {"home": (7, 7), "main": (0, 7)}


def test_info_lists_each_value_with_its_cost(shop):
    assert labels_of(shop) == {
        ("route", "/cart"): 50,
        ("route", "/"): 7,
        ("tenant", "a"): 37,
        ("tenant", "b"): 20,
        ("shard", "1"): 20,
        ("shard", "12"): 7,
    }
    assert re.search(r"route +/cart +0.500 s", run("info", shop).out)


@pytest.mark.parametrize(
    "rules, total",
    [
        (["route=cart"], 50),
        (["route=^/$"], 7),
        (["route=cart", "tenant=a"], 30),
        (["tenant=a", "tenant=b"], 57),
        (["shard=1"], 20),
        (["shard=^1"], 27),
    ],
)
def test_filters_of_one_key_are_alternatives_and_all_keys_must_match(shop, rules, total):
    assert samples("top", shop, *[f"--label={rule}" for rule in rules])["total"] == total


def test_rows_may_be_a_label_s_values(write):
    path = write("shop", pprof([*SHOP, ("main", 5, [("tenant", "b"), ("tenant", "a")])]))
    assert figures(samples("top", path, "--by", "label:tenant"), "self") == {"a": 37, "b": 20, "a, b": 5, "(none)": 3}


def test_labels_do_not_become_threads_in_other_formats(shop):
    done = run("convert", shop, "--label", "route=cart", "--metric", "samples", "--to", "folded")
    assert done.out == "main;cart;price 50\n"


def test_two_parts_of_one_profile_compare_even_from_a_pipe():
    parts = "--base-label", "tenant=a", "--head-label", "tenant=b", "--metric", "samples"
    document = ask("diff", "-", *parts, stdin=pprof(SHOP))
    assert (row(document, "price")["delta"]["self"], row(document, "home")["presence"]) == (-10, "removed")


def tenants(write, name, loads):
    """`loads` is {tenant: {stack: cost}}."""
    return write_side(
        write,
        name,
        [
            pprof(
                [
                    (stack, cost + at, [("tenant", tenant)])
                    for tenant, load in loads.items()
                    for stack, cost in load.items()
                ]
            )
            for at in range(4)
        ],
    )


def test_two_tenants_compare_per_request(write):
    twice = {stack: 2 * cost for stack, cost in STEADY.items()}
    runs = tenants(write, "runs", {"a": {**STEADY, "main;price": 1000}, "b": {**twice, "main;price": 6000}})
    document = samples(
        "diff", runs, "--base-label=tenant=a", "--head-label=tenant=b", "--base-work=100", "--head-work=200"
    )
    assert [(cause["name"], cause["estimate"]) for cause in document["causes"]] == [
        ("price", pytest.approx(20, rel=0.02))
    ]


def test_a_filter_leaves_the_machine_s_speed_to_the_whole_runs(write):
    base = tenants(write, "base", {"a": STEADY, "b": {"main;price": 500}})
    head = tenants(write, "head", {"a": STEADY, "b": {"main;price": 1000}})
    document = ask("check", base, head, "--label", "tenant=b", status=1)
    assert document["overall"]["common_factor"] == pytest.approx(1, abs=0.01)
    assert (document["filtered"]["delta"], document["causes"][0]["name"]) == (5e9, "price")
    assert row(ask("diff", base, head, "--by", "label:tenant"), "b")["verdict"] == "regressed"


@pytest.mark.parametrize(
    "options, message",
    [
        (("--label", "rout=x"), "no sample has a label 'rout'; the labels are 'route', 'tenant', 'shard'"),
        (("--by", "label:rout"), "no sample has a label 'rout'"),
        (("--by", "label:"), "--by takes one of"),
        (("--label", "route"), "not of the form KEY=REGEX"),
        (("--label", "route=("), "--label: bad regular expression"),
        (("--label", "route=nowhere"), "leave no cost"),
        (("--head-label", "route=nowhere"), "--head-label matches no sample"),
    ],
)
def test_labels_that_do_not_fit_are_refused(shop, options, message):
    assert message in refusal("tree", shop, *options)


def test_perf_script_gives_process_cpu_and_state(write):
    stack = "\n\t    401000 f (/bin/app)\n\n"
    switch = "sched:sched_switch: prev_comm=io prev_state=D ==> next_comm=idle"
    path = write("script", f"shop 7/7 [001] 1.0: {switch.replace('=D', '=S')}{stack}io 7/8 [012] 2.0: {switch}{stack}")
    assert labels_of(path) == {
        ("process", "shop"): 2,
        ("pid", "7"): 2,
        ("cpu", "1"): 1,
        ("cpu", "12"): 1,
        ("state", "S"): 1,
        ("state", "D"): 1,
    }
    assert samples("top", path, "--label", "cpu=1")["total"] == 1


def test_a_process_keeps_its_name_through_a_file_large_enough_for_parts(write):
    """Parts are at least 4 MiB, and only the first record is of the main thread."""
    record = " 1.0: 1 cycles:\n\t    401000 f (/bin/app)\n\n"
    path = write("script", f"shop 7/7{record}" + f"io 7/8{record}" * 250_000)
    assert figures(samples("top", path, "--by", "label:process", "--jobs", 2), "self") == {"shop": 250_001}


def test_other_formats_give_their_process(write):
    assert labels_of(write("firefox", firefox(PHASES))) == {("process", "Web Content"): 100, ("pid", "5"): 100}
    spy = write("spy", 'process 12:"python a.py";thread (34);main 3\n')
    assert labels_of(spy) == {("process", "python a.py"): 3, ("pid", "12"): 3}
    events = [dict(ph="X", name="a", pid=pid, tid=1, ts=0, dur=pid) for pid in (1, 2)]
    trace = write("trace", json.dumps([*events, dict(ph="M", name="process_name", pid=2, args=dict(name="GPU"))]))
    assert figures(ask("top", trace, "--by", "label:process"), "self") == {"GPU": 2000, "(none)": 1000}
