"""One event under several spellings: what counts different things adds up, and what counts the same stays apart."""

import perf_file
import pytest
from profiles import perf_script
from tool import ask, figures, run


def totals(periods):
    """Two records of each event. Gives the default metric, and each one's total."""
    text = "".join(perf_script([("app 1", "main", 2)], event, period) for event, period in periods.items())
    metrics = [metric["name"] for metric in ask("info", "-", stdin=text.encode())["metrics"]]
    found = {name: ask("top", "--metric", name, "-", stdin=text.encode())["total"] for name in metrics}
    assert found.pop("samples") == 2 * len(periods)
    return ask("top", "-", stdin=text.encode())["metric"], found


@pytest.mark.parametrize("order", [list, reversed])
@pytest.mark.parametrize(
    "periods, default, expected",
    [
        ({"cpu-clock:u": 4, "cpu-clock": 5}, "cpu-clock", {"cpu-clock": 10, "cpu-clock:u": 8}),
        ({"cycles:u": 4, "cycles:ppp": 5}, "cycles", {"cycles": 10, "cycles:u": 8}),
        ({"cycles/freq=99/": 4, "cycles/freq=999/": 5}, "cycles", {"cycles": 8, "cycles/freq=999/": 10}),
        ({"cycles:u": 4, "cycles:k": 5}, "cycles", {"cycles": 18, "cycles:u": 8, "cycles:k": 10}),
        (
            {"cpu_atom/cycles:Pu/": 4, "cpu_core/cycles/u": 5},
            "cycles",
            {"cycles": 18, "cpu_atom/cycles:Pu/": 8, "cpu_core/cycles/u": 10},
        ),
        ({"offcpu-time": 4, "cycles:u": 5}, "cycles", {"cycles": 10, "offcpu-time": 8}),
    ],
)
def test_spellings(periods, default, expected, order):
    assert totals(dict(order(periods.items()))) == (default, expected)


@pytest.mark.parametrize("event", ["offcpu-time", "sched:sched_stat_sleep"])
def test_waits_are_times(event):
    document = ask("top", "-", stdin=perf_script([("app 1", "main", 2)], event, 700).encode())
    assert (document["unit"], document["total"]) == ("nanoseconds", 1400)


def test_off_cpu_samples_in_raw_data(write):
    """Long waits are written as they end, and the sums of short ones last, with a time that is none."""
    event, name = perf_file.off_cpu_event()
    records = [
        name,
        perf_file.comm(1, 77, "app"),
        perf_file.mmap(2, 77, 0x1000, 0x1000, "//anon"),
        perf_file.sample(1000, 77, 0x1010, period=500),
        perf_file.off_cpu_sample(3000, 77, 0x1110, 0x1010, waited=900),
        perf_file.off_cpu_sample(2**64 - 2**32, 77, 0x1210, 0x1010, waited=50),
    ]
    write("perf-77.map", "1000 100 main\n1100 100 lock\n1200 100 read\n")
    path = write("perf.data", perf_file.as_pipe(records, [perf_file.attr(0), event]))
    waits = ask("top", "--metric", "offcpu-time", "--thread", "app", path)
    assert figures(waits) == {"main": (0, 950), "lock": (900, 900), "read": (50, 50)}
    assert ask("top", path)["total"] == 500
    assert "length: 2.00 us" in run("info", path).out
