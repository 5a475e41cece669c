"""A small C program as text, and profiles of it in which lines are named by their text, not by their numbers."""

import os
import subprocess
from collections import Counter

from profiles import STEADY, write_runs

BASE = """\
#include <stdlib.h>

static long hash(const char *key)
{
    long sum = 0;
    for (; *key; key++)
        sum = sum * 31 + *key;
    return sum;
}

long lookup(const char *key)
{
    long slot = hash(key);
    return table[slot % SIZE];
}

int main(int count, char **words)
{
    setup(count);
    return lookup(words[1]);
}
"""

LICENCE = "/* A licence that moves everything down.\n * It has\n * four lines. */\n\n"

SELF = {"sum = sum * 31 + *key;": 4000, "for (; *key; key++)": 2000, "return sum;": 100,
        "long slot = hash(key);": 200, "return table[slot % SIZE];": 900, "setup(count);": 3000}
CALLS = {"hash": "long slot = hash(key);", "lookup": "return lookup(words[1]);"}
CALLERS = {"hash": "lookup", "lookup": "main"}


def number(source, text):
    """Of the one line that has this text."""
    (found,) = [index for index, line in enumerate(source.splitlines(), 1) if text in line]
    return found


def function_at(source, line):
    heads = [text for text in source.splitlines()[:line] if text[:1].isalpha() and text.endswith(")")]
    return heads[-1].split("(")[0].split()[-1]


def stacks(source, selves, path="/build/app/src/app.c", calls=CALLS):
    """Folded stacks with lines, as py-spy writes them."""
    result = Counter()
    for text, cost in selves.items():
        name = function_at(source, number(source, text))
        frames = [f"{name} ({path}:{number(source, text)})"]
        while name in CALLERS:
            frames.insert(0, f"{CALLERS[name]} ({path}:{number(source, calls[name])})")
            name = CALLERS[name]
        result[";".join(frames)] += cost
    return result


def sampled(write, name, source, selves, **options):
    """Five runs, with steady functions that have no source."""
    steady = {stack.replace("main;", ""): cost for stack, cost in STEADY.items()}
    return write_runs(write, name, {**stacks(source, selves, **options), **steady})


def exact(source, selves, path="/build/app/src/app.c", counts=None):
    """A callgrind file. `counts` is {function: calls}, where that is not 1."""
    owners = {text: function_at(source, number(source, text)) for text in selves}
    totals = {"hash": sum(cost for text, cost in selves.items() if owners[text] == "hash")}
    totals["lookup"] = totals["hash"] + sum(cost for text, cost in selves.items() if owners[text] == "lookup")
    lines = ["# callgrind format", "version: 1", "events: Ir", f"fl={path}"]
    for name in ("hash", "lookup", "main"):
        lines += [f"fn={name}", *(f"{number(source, t)} {cost}" for t, cost in selves.items() if owners[t] == name)]
        for callee in (each for each in CALLERS if CALLERS[each] == name):
            site = next(index for index, text in enumerate(source.splitlines(), 1)
                        if f" {callee}(" in text and text.startswith(" "))
            lines += [f"cfn={callee}", f"calls={(counts or {}).get(callee, 1)} 1", f"{site} {totals[callee]}"]
    return "\n".join([*lines, ""])


def trees(write, base, head, names=("src/app.c", "src/app.c")):
    """The options that give each side its source."""
    roots = [write(f"{side}/{name}", text).parents[name.count("/")]
             for side, name, text in zip(("old", "new"), names, (base, head))]
    return "--base-source", roots[0], "--head-source", roots[1]


def git(folder, *args):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    quiet = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull}
    return subprocess.check_output(["git", *identity, *args], cwd=folder, env=quiet, text=True).strip()


def commit(folder, files):
    """`files` is {path: text, or None to remove it}. Makes the repository if there is none."""
    folder.mkdir(exist_ok=True)
    git(folder, "init", "-q", "-b", "main") if not (folder / ".git").exists() else None
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).unlink() if text is None else (folder / name).write_text(text)
    git(folder, "add", "--", *files)
    git(folder, "commit", "-qm", "Change")


def lines_of(document, ending="app.c"):
    (file,) = [file for file in document["files"] if file["file"].endswith(ending)]
    return file["lines"]


def line_with(document, text, ending="app.c"):
    (found,) = [line for line in lines_of(document, ending) if text in (line["text"] or "")]
    return found
