"""A small C program for the formats that hold addresses, and what binutils say about its builds."""

import os
import re
import subprocess
import time

SOURCE = """
#include <stdlib.h>
volatile unsigned long sink;
void *volatile kept;
const char label[] = LABEL; /* GNU ld leaves symbol names out of the build id */
#ifdef SHIFTED
void newcomer(void) { for (int i = 0; i < 3; i++) sink += sink * 7 + (sink >> 3) * (sink | 5) - sink / 9; }
#endif
__attribute__((noinline)) void HOT(long n) { for (long i = 0; i < n; i++) sink += i; }
__attribute__((noinline)) void steady(long n) { for (long i = 0; i < n; i++) sink ^= i; }
__attribute__((noinline)) void allocate(void) { for (int i = 0; i < 7; i++) kept = malloc(1000); }
static inline __attribute__((always_inline)) void wrapper(long n) { steady(n); }
__attribute__((noinline)) void work(long n) { HOT(2 * n); wrapper(n); allocate(); }
int main(int argc, char **argv) { work(argc > 1 ? atol(argv[1]) : 0); return 0; }
"""

# Where the hand-written profiles say that the program was loaded.
LOAD_ADDRESS = 0x555500000000

ACROSS_A_REBUILD = {"old_hot": "removed", "new_hot": "added", "steady": "both", "work": "both", "main": "both"}


def output(*command, **options):
    return subprocess.run([*map(str, command)], check=True, capture_output=True, text=True, **options).stdout


def build(path, *flags, hot="old_hot", source=SOURCE, suffix=".c"):
    """Builds that differ only in `hot` have the same code, so nothing but a name shows which one was used."""
    path.parent.mkdir(parents=True, exist_ok=True)
    file = path.with_name("program" + suffix)
    file.write_text(source)
    compiler = "gcc" if suffix == ".c" else "g++"
    macros = [f"-DHOT={hot}", f'-DLABEL="{hot}"']
    output(compiler, "-O0", "-fPIE", "-pie", "-Wl,--build-id", *macros, *flags, file, "-o", path)
    return path


def rebuild(path, *flags):
    """Replaces the program, late enough for the coarse clock of file times to tell."""
    time.sleep(0.05)
    return build(path, *flags, hot="new_hot")


def symbol(binary, name):
    (address,) = re.findall(rf"^(\w+) [tTW] {re.escape(name)}$", output("nm", binary), re.M)
    return int(address, 16)


def return_address(binary, caller, callee):
    listing = output("objdump", "-d", "--no-show-raw-insn", f"--disassemble={caller}", binary)
    return int(re.search(rf"\s(?:callq?|bl)\s+\w+ <{callee}>\n\s*(\w+):", listing)[1], 16)


def build_id(binary):
    return re.search(r"Build ID: (\w+)", output("readelf", "-n", binary))[1]


def stacks(binary, hot="old_hot"):
    """The stacks, leaf first, of `hot` and of `steady`. In these builds an address is also its file offset."""
    from_main = return_address(binary, "main", "work")
    return [[symbol(binary, leaf) + 4, return_address(binary, "work", leaf), from_main] for leaf in (hot, "steady")]


def set_time(path, seconds):
    os.utime(path, (seconds, seconds))


def names(document):
    return {function["name"] for function in document["functions"]}


def presence(diff):
    return {function["name"]: function["presence"] for function in diff["functions"]}


def unresolved(document):
    """The message of the one warning about unresolved addresses."""
    (message,) = [w["message"] for w in document["warnings"] if w["code"] == "unresolved-addresses"]
    return message
