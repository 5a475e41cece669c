"""Small profiles with a known truth, written out as text."""

import random

# Steady functions, from which verdicts learn the machine's speed.
STEADY = {f"main;steady_{index}": 1000 + 100 * index for index in range(8)}


def folded(stacks, seconds=None):
    header = f"REALTIME: {seconds}\n" if seconds else ""
    return header + "".join(f"{stack} {count}\n" for stack, count in stacks.items())


def write_runs(write, name, stacks, count=5, speed=1.0, jitter=0.01):
    """A directory of folded runs. Each run has a speed of its own, and each count a little noise."""
    draw = random.Random(name)
    for run in range(count):
        factor = speed * (1 + draw.uniform(-2, 2) * jitter)
        counts = {stack: round(cost * factor * (1 + draw.uniform(-jitter, jitter))) for stack, cost in stacks.items()}
        path = write(f"{name}/{run}.folded", folded(counts))
    return path.parent


def write_side(write, name, texts):
    """A directory with each text as a run."""
    return [write(f"{name}/{index}", text) for index, text in enumerate(texts)][0].parent


def callgrind(selves, calls=None, command="./app"):
    """Exact counts. `selves` is {function: cost}, and `calls` {(caller, callee): (calls, inclusive cost)}.

    A function is `name` or `file:name:line`.
    """

    def place(function):
        file, name, line = function.split(":") if ":" in function else ("app.c", function, 1)
        return file, name, line

    lines = ["# callgrind format", "version: 1", f"cmd: {command}", "events: Ir"]
    for function, cost in selves.items():
        file, name, line = place(function)
        lines += [f"fl={file}", f"fn={name}", f"{line} {cost}"]
        for (caller, callee), (count, inclusive) in (calls or {}).items():
            if caller == function:
                callee_file, callee_name, callee_line = place(callee)
                lines += [f"cfl={callee_file}", f"cfn={callee_name}", f"calls={count} {callee_line}"]
                lines += [f"{line} {inclusive}"]
    return "\n".join([*lines, f"totals: {sum(selves.values())}", ""])


def perf_script(records, event="cpu-clock", period=1000000, header=""):
    """`records` holds (thread, stack, count), where a stack is `outer;inner` and a frame `name` or `name@module`."""
    text = header
    time = 0
    for thread, stack, count in records:
        frames = [frame.partition("@") for frame in reversed(stack.split(";"))]
        lines = "".join(f"\t    401000 {name}+0x10 ({module or '/bin/app'})\n" for name, _, module in frames)
        for _ in range(count):
            time += 1
            text += f"{thread} {time}.000000: {period} {event}:\n{lines}\n"
    return text


def names(references):
    return [reference["name"] for reference in references]


def causes(document):
    """[(verdict, name)], in order."""
    return [(cause["verdict"], cause["name"]) for cause in document["causes"]]


def verdicts(document, field="verdict"):
    """{name: verdict} of the functions that have one."""
    return {row["name"]: row[field] for row in document["functions"] if row[field] != "no-evidence"}
