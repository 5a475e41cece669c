"""A program whose allocations are known, and heaptrack files written from a list of events."""

import subprocess

# With ROWS rows: load holds 1,000 bytes a row at the peak, scratch makes 50 temporaries, and forget leaks 300 bytes.
SOURCE = """
#include <cstdlib>
#include <vector>
#define APART __attribute__((noinline))
void *volatile kept;
void *volatile rows[1000];
APART void scratch() { for (int i = 0; i < 50; i++) delete[] (char *)(kept = new char[64]); }
APART void load() { for (int i = 0; i < ROWS; i++) rows[i] = malloc(1000); }
APART void forget() { kept = calloc(3, 100); }
APART void tabulate() { static std::vector<long> cells; cells.reserve(CELLS); }
int main() {
    scratch();
    load();
    forget();
    tabulate();
    for (int i = 0; i < ROWS; i++) free(rows[i]);
}
"""


def build_heap_program(path, *flags, rows=100, cells=1000):
    command = ["g++", "-O1", "-g", "-fno-optimize-sibling-calls", f"-DROWS={rows}", f"-DCELLS={cells}"]
    path.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run([*command, "-xc++", "-", "-xnone", *flags, "-o", path], input=SOURCE.encode(), check=True)
    return path


def under_valgrind(tool, program, *options):
    path = program.with_name(f"{program.name}.{tool}")
    subprocess.run(["valgrind", "-q", f"--tool={tool}", f"--{tool}-out-file={path}", *options, program], check=True)
    return path


def heaptrack_text(sites, events):
    """`sites` are (stack, size), the stack as `main;load`. `events` are lines, such as `+ 0`."""
    lines, strings, nodes = ["v 10400 3", "X ./app", "I 1000 1000", "s 4 /app"], 1, 0
    for stack, size in sites:
        for depth, name in enumerate(stack.split(";")):
            strings, nodes = strings + 1, nodes + 1
            parent = nodes - 1 if depth else 0
            lines += [f"s {len(name):x} {name}", f"i {nodes:x} 1 {strings:x}", f"t {nodes:x} {parent:x}"]
        lines.append(f"a {size:x} {nodes:x}")
    return "\n".join([*lines, *events, f"# strings: {strings}", f"# ips: {nodes}", ""])


def holding(sizes):
    """A run that allocates {stack: bytes} once each, and releases nothing."""
    return heaptrack_text(sizes.items(), [*(f"+ {site:x}" for site in range(len(sizes))), "c 7d0"])
