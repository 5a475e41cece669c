"""The files that one process wrote for its threads and dumps are one run."""

import json
import re

import native
import pytest
from tool import ask, figures

THREADS = """
#include <pthread.h>
volatile long sink;
void *worker(void *unused) { for (int i = 0; i < 20000; i++) sink += i; return unused; }
void step(void) { pthread_t thread; pthread_create(&thread, 0, worker, 0); pthread_join(thread, 0); }
int main(void) { step(); step(); }
"""


def dump(cost, pid=900, part=1, thread=1):
    headings = f"creator: callgrind-3.22.0\npid: {pid}\ncmd: ./app\npart: {part}\nthread: {thread}\n"
    return f"# callgrind format\n{headings}events: Ir\nfn=work_{thread}\n1 {cost}\ntotals: {cost}\n"


def runs_and_mean(*operands):
    top = ask("top", "--mean", *operands)
    assert top["warnings"] == []
    return top["runs"], top["total"]


@pytest.mark.needs("valgrind")
@pytest.mark.parametrize(
    "options", ["--separate-threads=yes", "--dump-after=step", "--separate-threads=yes --dump-after=step"])
def test_callgrind_s_files_add_up_to_their_totals(options, tmp_path):
    app, folder = native.build(tmp_path / "app", "-pthread", source=THREADS), tmp_path / "out"
    folder.mkdir()
    native.output("valgrind", "--tool=callgrind", *options.split(), app, cwd=folder)
    files = sorted(folder.iterdir())
    totals = [int(total) for path in files for total in re.findall(r"^totals: (\d+)", path.read_text(), re.M)]
    assert len(totals) > 1
    assert runs_and_mean(folder) == runs_and_mean(*files) == (1, sum(totals))


def test_a_thread_s_regression_fails_the_gate(write):
    for side, cost in [("base", 1000), ("head", 2000)]:
        write(f"{side}/callgrind.out.900-01", dump(1000))
        folder = write(f"{side}/callgrind.out.900-02", dump(cost, thread=2)).parent
    check = ask("check", folder.with_name("base"), folder, status=1)
    assert (check["head"]["runs"], check["head"]["total"]) == (1, 3000)
    assert figures(check, "verdict")["work_2"] == "regressed"


@pytest.mark.parametrize("pids", [(900, 901), (1, 1)], ids=["on a host", "in containers"])
def test_runs_stay_apart(pids, write):
    for run, pid in enumerate(pids):
        for thread, cost in enumerate([100 + run, 20, 0], 1):
            path = write(f"runs/run{run}-0{thread}", dump(cost, pid, thread=thread))
    assert runs_and_mean(path.parent) == (2, 120.5)


def test_node_s_workers(write):
    def profile(name, hits):
        return json.dumps({"nodes": [{"id": 1, "callFrame": {"functionName": name}, "hitCount": hits}]})

    for pid, hits in [(41, 10), (42, 12)]:
        write(f"runs/CPU.20240501.120000.{pid}.0.001.cpuprofile", profile("main", hits))
        path = write(f"runs/CPU.20240501.120001.{pid}.1.002.cpuprofile", profile("worker", 100))
    assert runs_and_mean(path.parent) == (2, 111)


def test_ruby_prof_s_fibers(write):
    for name, cost in [("41", 1), ("41.1160", 20), ("42", 3), ("42.1160", 20)]:
        path = write(f"runs/callgrind.out.{name}", f"events: allocations\n\nfl=a.rb\nfn=work\n1 {cost}\n")
    assert runs_and_mean(path.parent) == (2, 22)
