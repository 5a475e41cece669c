"""Inputs that bring out every field and value of the output, and the command lines that read them."""

from profiles import STEADY, callgrind, folded, perf_script, write_runs
from stand_ins import RECORDING

HEADER = "# ========\n# hostname : example\n# cmdline : ./app\n# ========\n#\n"
REQUEST = '{"profile": {"main()": {"ct": 1, "wt": 9, "mu": 8}}, "meta": {"url": "/cart", "simple_url": "/cart"}}'
FLAT = "CPU: x\nCounted CYCLES events (c) count 100\nsamples  %        symbol name\n30       100.000  parse\n"

# The calls and cost of each function in the head. In the base, each has 100 calls that cost 1,000.
CAUSES = {
    "more": (300, 3000),
    "costlier": (100, 3000),
    "both": (200, 4000),
    "fewer": (50, 500),
    "cheaper": (100, 500),
}


def exact_counts(functions):
    selves = {"main": 1000} | {name: cost for name, (_, cost) in functions.items()}
    return callgrind(selves, {("main", name): figures for name, figures in functions.items()})


def write_inputs(write):
    before = {"main;slower": 1000, "main;faster": 2000, "main;a;old_name": 900, "main;b;dropped": 300}
    after = {"main;slower": 9000, "main;faster": 1000, "main;a;new_name": 900, "main;b;successor": 800}
    before["main;steady_0;removed"] = after["main;steady_1;added"] = 500
    # With one run, a function stands out only if most others do not change.
    for side in before, after:
        side.update({f"main;level_{index}": 600 for index in range(8)})
    write_runs(write, "base", STEADY | before)
    write_runs(write, "again", STEADY | before)
    write_runs(write, "head", STEADY | after)
    write("base.folded", folded(STEADY | before))
    write("head.folded", folded(STEADY | after))
    write("base.callgrind", exact_counts(dict.fromkeys(CAUSES, (100, 1000))))
    write("head.callgrind", exact_counts(CAUSES))
    write("base.perf", perf_script([("app 1", "main;parse", 30), ("worker 2", "main;render", 10)], header=HEADER))
    write("head.perf", perf_script([("app 1", "main;parse", 60), ("worker 2", "main;render", 10)], header=HEADER))
    write("titled.folded", "Results of run 3\nmain (app.py:2);parse (app.py:7) 3\n")
    write("lines.folded", "main (app.py:2);parse (app.py:7) 4\n")
    write("request.xhprof", REQUEST)
    write("other.xhprof", REQUEST.replace("8", "16"))
    write("flat.opreport", FLAT)
    # Reversed, its 4,100 stacks hold 8.4 million frames, which passes the limit.
    chain = [f"f{depth}" for depth in range(4100)]
    write("deep.folded", "".join(f"{';'.join(chain[:depth + 1])} 1\n" for depth in range(len(chain))))


PROFILES = [
    "base",
    "base.callgrind",
    "base.perf",
    "titled.folded --by line",
    "request.xhprof",
    "request.xhprof --metric mu",
]
PAIRS = [
    "base head",
    "head base",
    "base.folded head.folded",
    "base.callgrind head.callgrind",
    "base.perf head.perf",
    "titled.folded lines.folded --by line",
    "request.xhprof other.xhprof",
    "request.xhprof other.xhprof --metric mu",
]
# None of these metrics is scaled by a measured time, which would leave the verdicts to chance.
RECORDED_PAIRS = [
    f"{RECORDING} --runs 1 'true base.folded' 'true head.folded' --metric samples",
    f"{RECORDING} --runs 1 'true base.callgrind' 'true head.callgrind'",
    f"{RECORDING} --runs 1 'true head.callgrind' 'true head.callgrind'",
    f"{RECORDING} --runs 1 'true base.perf' 'true head.perf' --metric samples",
    f"{RECORDING} --runs 1 'true titled.folded' 'true lines.folded' --metric samples --by line",
    f"{RECORDING} --runs 1 'true request.xhprof' 'true other.xhprof' --metric mu",
]

# The command lines behind each kind of document.
DOCUMENTS = {
    "top": [f"top {profile}" for profile in [*PROFILES, "flat.opreport"]],
    "calls": [f"calls {profile}" for profile in PROFILES],
    "calls-two-sides": [f"calls {pair}" for pair in PAIRS],
    "tree": [f"tree {profile}" for profile in [*PROFILES, "deep.folded --reverse --limit 1"]],
    "tree-two-sides": [f"tree {pair}" for pair in [*PAIRS, "deep.folded deep.folded --reverse --limit 1"]],
    "info": [f"info {profile}" for profile in [*PROFILES, "flat.opreport"]],
    "diff": [f"diff {pair}" for pair in PAIRS],
    "check": [f"check {pair}" for pair in [*PAIRS, "base again"]],
    "run": [f"run {pair}" for pair in RECORDED_PAIRS],
    "run-check": [f"run --check {pair}" for pair in RECORDED_PAIRS],
}
