"""Real programs in real repositories. In each, one line is planted while all the others move down the file."""

import re
import subprocess

import pytest

from edited_programs import commit, git, line_with, lines_of, number
from recordings import PYTHON, require_sampling
from tool import ask, run

pytestmark = pytest.mark.needs("git")

C = """\
#include <stdlib.h>
#include "mix.h"

volatile long sink;

void scan(long rounds)
{
    for (long i = 0; i < rounds; i++) {
        sink += mix(i);
        PLANTED
    }
}

void render(long rounds)
{
    for (long i = 0; i < rounds; i++)
        sink ^= i;
}

int main(int count, char **words)
{
    scan(atol(words[count - 1]));
    render(2 * atol(words[count - 1]));
    return 0;
}
"""
MIX = """\
static volatile long salt = 3;

static inline __attribute__((always_inline)) long mix(long n)
{
    return n * 7 + salt;
}
"""

PYTHON_CODE = """\
def scan(rounds):
    total = 0
    for i in range(rounds):
        total += i
        PLANTED
    return total


def render(rounds):
    total = 0
    for i in range(rounds):
        total ^= i


scan(1000000)
render(2000000)
"""

JAVASCRIPT = """\
function scan(rounds) {
  let total = 0;
  for (let i = 0; i < rounds; i++) {
    total += i;
    PLANTED
  }
  return total;
}

function render(rounds) {
  let total = 0;
  for (let i = 0; i < rounds; i++) total ^= i;
  return total;
}

scan(2000000);
render(4000000);
"""

GO = """\
package main

import (
    "os"
    "runtime"
    "runtime/pprof"
)

var kept [][]byte

func grow(size int) {
    kept = append(kept, make([]byte, size))
}

func main() {
    runtime.MemProfileRate = 1
    for i := 0; i < 100; i++ {
        grow(64)
        grow(128)
        kept = append(kept, make([]byte, 32))
    }
    runtime.GC()
    file, _ := os.Create("heap.pb.gz")
    pprof.Lookup("allocs").WriteTo(file, 0)
}
"""

C_PLANT = "for (int spin = 0; spin < 8; spin++) sink += spin;"
BUILD = "gcc -O0 -g -fno-omit-frame-pointer src/app.c -o app"


def plant(folder, name, template, line, comment):
    """Two commits. Returns the head's text."""
    head = f"{comment} Everything moves down.\n" * 7 + template.replace("PLANTED", line)
    commit(folder, {name: re.sub(r" *PLANTED\n", "", template), "src/mix.h": MIX})
    commit(folder, {name: head})
    return head


def assert_names(document, file, line):
    cause = document["causes"][0]
    assert (cause["verdict"], cause["name"]) == ("regressed", "scan")
    assert [cause["source"][field] for field in ("file", "line", "edited")] == [file, line, True]


def compare(folder, *options):
    return ask("run", "--git", "HEAD~..HEAD", "--warmup", 0, "--keep", folder.parent / "runs", *options, cwd=folder)


@pytest.mark.needs("gcc", "valgrind")
def test_c_under_callgrind(tmp_path):
    folder = tmp_path / "repository"
    head = plant(folder, "src/app.c", C, C_PLANT, "//")
    document = compare(folder, "-p", "callgrind", "-r", 1, "--build", BUILD, "./app 10000")
    assert_names(document, "src/app.c", number(head, "spin"))

    # The recordings know their commits.
    sides = tmp_path / "runs/base", tmp_path / "runs/head"
    assert_names(ask("diff", *sides, cwd=folder), "src/app.c", number(head, "spin"))
    annotated = ask("annotate", *sides, cwd=folder)
    assert [line["head_line"] for line in lines_of(annotated) if line["edited"]] == [number(head, "spin")]
    for text in ("sink += mix", "sink ^= i", "render(2"):
        moved = line_with(annotated, text)
        assert moved["head_line"] > moved["base_line"] and moved["base"]["total"] > 10000
        assert moved["delta"] == {"self": 0, "total": 0}
    by_line = ask("diff", "--by", "line", *sides, cwd=folder)["functions"]
    assert [row["line"] for row in by_line if row["verdict"] != "no-evidence"] == [number(head, "spin")]


@pytest.mark.needs("gcc", "perf")
def test_c_under_perf(tmp_path):
    require_sampling(tmp_path)
    folder = tmp_path / "repository"
    head = plant(folder, "src/app.c", C, C_PLANT, "//")
    document = compare(folder, "-p", "perf", "-r", 4, "--build", BUILD, "./app 15000000")
    assert_names(document, "src/app.c", number(head, "spin"))
    annotated = ask("annotate", tmp_path / "runs/head", cwd=folder)
    assert line_with(annotated, "n * 7", "mix.h")["self"] > 0
    assert line_with(annotated, "scan(atol")["total"] >= line_with(annotated, "spin")["self"]


@pytest.mark.parametrize("profiler", ["cprofile", pytest.param("py-spy", marks=pytest.mark.needs("py-spy"))])
def test_python(profiler, tmp_path):
    folder = tmp_path / "repository"
    head = plant(folder, "src/app.py", PYTHON_CODE, "total += (i + 7 ** 90) ** 3 % 5", "#")
    document = compare(folder, "-p", profiler, "-r", 4, f"{PYTHON} src/app.py")
    assert_names(document, "src/app.py", number(head, "** 90"))


@pytest.mark.needs("node")
def test_node(tmp_path):
    folder = tmp_path / "repository"
    head = plant(folder, "src/app.js", JAVASCRIPT, "for (let spin = 0; spin < 12; spin++) total ^= spin;", "//")
    document = compare(folder, "-p", "node", "-r", 4, "node --no-opt --no-sparkplug src/app.js")
    assert_names(document, "src/app.js", number(head, "spin"))


@pytest.mark.needs("gcc", "valgrind")
def test_uncommitted_edits_are_quoted(tmp_path):
    folder = tmp_path / "repository"
    plant(folder, "src/app.c", C, C_PLANT, "//")
    git(folder, "reset", "-q", "HEAD~")
    options = ["--git", "HEAD", "--uncommitted", "-p", "callgrind", "-r", 1, "--build", BUILD, "./app 10000"]
    assert f"+ 17  {C_PLANT}" in run("run", *options, cwd=folder).out


@pytest.mark.needs("gcc", "valgrind", "callgrind_annotate")
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_figures_equal_callgrind_annotates(level, write, tmp_path):
    write("mix.h", MIX)
    write("app.c", C.replace("PLANTED", C_PLANT).replace("void scan", "__attribute__((noinline)) void scan"))
    subprocess.run(["gcc", level, "-g", "app.c", "-o", "app"], cwd=tmp_path, check=True)
    subprocess.run(["valgrind", "-q", "--tool=callgrind", "--callgrind-out-file=out", "./app", "5000"], cwd=tmp_path)
    peer = ["callgrind_annotate", "--auto=yes", "--context=999", "--show-percs=no", "--threshold=100", "out"]
    listing = subprocess.check_output(peer, cwd=tmp_path, text=True)
    document = ask("annotate", "out", cwd=tmp_path)
    for name in ("app.c", "mix.h"):
        section = re.search(rf"Auto-annotated source: \S*{name}\n-+\nIr *\n\n(.*?)\n\n", listing, re.DOTALL)[1]
        expected = []
        for cost, is_call in re.findall(r"^ *([\d,]+|\.) +(=> )?", section, re.MULTILINE):
            cost = int(cost.replace(",", "").replace(".", "0"))
            expected.append([cost, cost]) if not is_call else expected[-1].append(expected[-1].pop() + cost)
        ours = {line["line"]: [line["self"], line["total"]] for line in lines_of(document, name) if line["total"]}
        assert ours and ours == {line: costs for line, costs in enumerate(expected, 1) if costs[1]}


@pytest.mark.needs("go")
def test_figures_equal_those_of_pprofs_list(write, tmp_path):
    subprocess.run(["go", "run", write("app.go", GO)], cwd=tmp_path, check=True)
    peer = ["go", "tool", "pprof", "-sample_index=alloc_objects", "-list", r"^main\.", "heap.pb.gz"]
    listing = subprocess.check_output(peer, cwd=tmp_path, text=True, stderr=subprocess.DEVNULL)
    rows = re.findall(r"^ *(\d+|\.) +(\d+) +(\d+):", listing, re.MULTILINE)
    expected = {int(line): (int(flat.replace(".", "0")), int(cumulative)) for flat, cumulative, line in rows}
    lines = lines_of(ask("annotate", "-m", "alloc_objects", "heap.pb.gz", cwd=tmp_path), "app.go")
    assert {line["line"]: (line["self"], line["total"]) for line in lines if line["total"]} == expected
    assert expected[number(GO, "grow(64)")][1] >= 100
