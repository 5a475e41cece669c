"""Histories with planted regressions, for bisect. Each commit holds its own profile, as files of folded stacks."""

import json
from pathlib import Path

from repositories import commit_all, git
from tool import run

STEADY = {
    "main": 2000,
    "main;load;parse": 10000,
    "main;load": 3000,
    "main;render": 20000,
    "main;layout": 15000,
    "main;sort": 12000,
    "main;hash": 9000,
    "main;save": 7000,
}
EXACT = ("-w0", "-m", "samples", "--kind", "exact", "-p", "cat costs/* > {output}; {command}")

# Each run's machine has its own speed, and each stack its own jitter. A count of the runs seeds both.
JITTER = """BEGIN { srand(seed); rand(); speed = 0.85 + 0.3 * rand() }
{ printf "%s %d\\n", $1, $2 * speed * (1 + jitter * (rand() + rand() + rand() - 1.5) * 2) }"""


def noisy(tmp_path, jitter, seed=0):
    """Options for a profiler whose costs have this relative standard deviation."""
    (tmp_path / "jitter.awk").write_text(JITTER)
    count = tmp_path / "count"
    awk = f"awk -v seed=$(({seed} * 10007 + 31 * $(wc -l < {count}))) -v jitter={jitter} -f {tmp_path}/jitter.awk"
    return ("-w0", "-m", "samples", "-p", f"echo >> {count}; {awk} costs/* > {{output}}; {{command}}")


def commit_costs(subject, costs=None, **by_function):
    """Sets the costs of stacks, or of those that end in a function; 0 removes one. A file each lets branches merge."""
    folder = Path("costs")
    folder.mkdir(exist_ok=True)
    costs = dict(costs or {})
    for function, cost in by_function.items():
        (stack,) = [path.name for path in folder.iterdir() if path.name.split(";")[-1] == function]
        costs[stack] = cost
    for stack, cost in costs.items():
        if cost:
            (folder / stack).write_text(f"{stack} {cost}\n")
        else:
            (folder / stack).unlink()
    return commit_all(subject)


def start():
    commit_costs("Start", STEADY)
    git("tag", "good")


def idle(count):
    return [commit_all(f"Change nothing {git('rev-list', '--count', '--all')}") for _ in range(count)]


def merge(*branches):
    git("merge", "-q", "--no-ff", "--no-edit", *branches)
    return git("rev-parse", "HEAD")


def bisect(*args, profiler=EXACT, command="true", status=0, revisions="good..HEAD"):
    """The JSON, with the progress added."""
    done = run("bisect", "--json", *profiler, *args, revisions, command, status=status)
    return {**json.loads(done.out), "progress": done.err}


def steps(result):
    return [(step["commit"], step["estimate"]) for step in result["steps"]]


def suspects(result):
    return {suspect["commit"] for suspect in result["steps"][0]["suspects"]}
