"""An allocation belongs to the allocator's caller, in every heap format."""

import os
import re
import subprocess

import native
import pytest
from heap_programs import holding
from tool import ask, figures, row, run, warning_codes

GO_TEXT = """heap profile: 3: 3072 [4: 4096] @ heap/2
2: 2048 [3: 3072] @ 0x40d1a5 0x4a1b25 0x4a1c40 0x46d2a1
#\t0x4a1b24\tmain.grow[...]+0x44\t/src/my app/main.go:12
#\t0x4a1c3f\tmain.main+0x1f\t\t/src/my app/main.go:20

1: 1024 [1: 1024] @ 0x43c1f0 0x43a011
#\t0x43c1ef\truntime.malg+0x2f\t/go/src/runtime/proc.go:4070
#\t0x43a010\truntime.main+0x10\t/go/src/runtime/proc.go:250


# runtime.MemStats
# Alloc = 8500000
"""

TCMALLOC_PROGRAM = """
#include <cstdlib>
#include <fstream>
#include <gperftools/malloc_extension.h>
void *volatile kept;
__attribute__((noinline)) void with_new() { for (int i = 0; i < 30; i++) kept = new char[1 << 21]; }
__attribute__((noinline)) void with_malloc() { for (int i = 0; i < 10; i++) kept = malloc(1 << 21); }
int main(int, char **paths) {
    with_new();
    with_malloc();
    std::string sample, growth;
    MallocExtension::instance()->GetHeapSample(&sample);
    MallocExtension::instance()->GetHeapGrowthStacks(&growth);
    std::ofstream(paths[1]) << sample;
    std::ofstream(paths[2]) << growth;
}
"""

GO_PROGRAM = """package main
import ("os"; "runtime"; "runtime/debug"; "runtime/pprof")
var kept [][]byte
//go:noinline
func grow() { kept = make([][]byte, 64); for i := range kept { kept[i] = make([]byte, 1<<16) } }
func main() {
    runtime.MemProfileRate = 1
    debug.SetGCPercent(-1) // a collection that starts inside grow allocates there too
    grow()
    runtime.GC()
    runtime.GC()
    pprof.Lookup("heap").WriteTo(os.Stdout, 1)
}
"""


@pytest.mark.parametrize(
    "stack, kept",
    [
        ("main;load;operator new(unsigned long, std::nothrow_t const&);malloc", "main;load"),
        ("main;load;tc_malloc;SpinLock::Lock;GetStackTrace", "main;load"),
        ("main;load;tcmalloc::PageHeap::GrowHeap(unsigned long)", "main;load"),
        ("main;load;(anonymous namespace)::do_malloc_pages(int)", "main;load"),
        ("main;load;__rust_alloc;__rdl_alloc", "main;load"),
        ("runtime.main;main.load;runtime.makeslice;runtime.mallocgc", "runtime.main;main.load"),
        ("runtime.main;runtime.malg", "runtime.main;runtime.malg"),
        ("malloc", "malloc"),
        ("main;xmalloc", "main;xmalloc"),
        ("main;Pool::malloc(int)", "main;Pool::malloc(int)"),
        ("main;malloc_rows", "main;malloc_rows"),
    ],
)
def test_what_is_dropped(stack, kept):
    top = ask("top", "-", stdin=holding({stack: 8}).encode())
    *callers, leaf = kept.split(";")
    assert figures(top) == {**dict.fromkeys(callers, (0, 8)), leaf: (8, 8)}


def test_a_profile_of_time_keeps_them():
    assert row(ask("top", "-", stdin=b"main;malloc 3\n"), "malloc")["self"] == 3


def test_gos_comments_name_the_frames():
    top = ask("top", "-", stdin=GO_TEXT.encode())
    assert figures(top, "self") == {"main.grow[...]": 2048, "main.main": 0, "runtime.malg": 1024, "runtime.main": 0}
    assert (row(top, "main.main")["file"], top["warnings"]) == ("/src/my app/main.go", [])


def test_gos_text_with_a_cut_or_without_a_records_comments():
    sampled = GO_TEXT.replace("heap/2", "heap/1024")
    assert "cut-short" in warning_codes(ask("top", "-", stdin=sampled[:sampled.index("1: 1024 [1")].encode()))
    assert "damaged" in warning_codes(ask("top", "-", stdin=re.sub("#.*proc.go.*\n", "", sampled).encode()))


@pytest.mark.needs("go")
def test_live_go_text(write):
    text = native.output("go", "run", write("main.go", GO_PROGRAM))
    top = ask("top", "-", stdin=text.encode())
    assert row(top, "main.grow")["self"] == 64 * (1 << 16) + 64 * 24
    assert top["warnings"] == []


@pytest.mark.needs("google-pprof")
@pytest.mark.parametrize("library", ["-ltcmalloc", "-l:libtcmalloc.a -lunwind -lpthread"])
def test_live_tcmalloc_sample_and_growth(tmp_path, write, library):
    program, paths = tmp_path / "app", [tmp_path / "sample", tmp_path / "growth"]
    native.output("g++", "-g", write("app.cpp", TCMALLOC_PROGRAM), *library.split(), "-o", program)
    subprocess.run([program, *paths], env={**os.environ, "TCMALLOC_SAMPLE_PARAMETER": "4096"}, check=True)
    for path in paths:
        top = ask("top", path)
        listing = native.output("google-pprof", "--text", "--show_bytes", program, path)
        for name in ("with_new", "with_malloc"):
            # google-pprof leaves some of tcmalloc's frames in, so its totals are what the two share.
            total = int(re.search(rf"(\d+) +\S+% {name}\b", listing)[1])
            assert row(top, name)["self"] == pytest.approx(total, rel=1e-6) and total > 10 << 20


@pytest.mark.needs("google-pprof")
def test_live_counts_of_heapprofile_are_exact(tmp_path):
    for side, source in [("base", native.SOURCE), ("head", native.SOURCE.replace("i < 7", "i < 8"))]:
        program = native.build(tmp_path / side / "app", source=source)
        variables = {"LD_PRELOAD": "libtcmalloc.so.4", "HEAPPROFILE": str(tmp_path / side / "p")}
        subprocess.run([program], env={**os.environ, **variables}, check=True, capture_output=True)
    sides = [tmp_path / side / "p.0001.heap" for side in ("base", "head")]
    assert "allocate regressed by 1 " in run("check", "--metric", "alloc_objects", *sides, status=1).out
