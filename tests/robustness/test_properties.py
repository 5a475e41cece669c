"""What holds for any profile, tried on seeded ones whose true costs are added up here."""

import random
from collections import Counter

import pytest
from fixture_files import COMPRESSORS
from profiles import callgrind, folded, perf_script
from tool import ask, figures, run

MIB = 1 << 20


def random_stacks(seed, count=150, may_recurse=True):
    """Without recursion, names stand in one order, so that the call graph has no cycle."""
    draw = random.Random(seed)
    pool = [f"f{index:02}" for index in draw.sample(range(40), 30)]
    stacks = Counter()
    for _ in range(count):
        depth = draw.randint(1, 9)
        frames = draw.choices(pool, k=depth) if may_recurse else sorted(draw.sample(pool, depth))
        stacks[";".join(frames)] += draw.randint(1, 6)
    return stacks


def true_figures(stacks):
    selves, totals = Counter(), Counter()
    for stack, cost in stacks.items():
        frames = stack.split(";")
        selves[frames[-1]] += cost
        totals.update(dict.fromkeys(frames, cost))
    return {name: (selves[name], totals[name]) for name in totals}


def as_perf_script(stacks):
    return perf_script([(f"app {7 + len(stack) % 3}", stack, cost) for stack, cost in stacks.items()], period=1)


def as_callgrind(stacks):
    edges = Counter()
    for stack, cost in stacks.items():
        frames = stack.split(";")
        edges.update(dict.fromkeys(zip(frames, frames[1:]), cost))
    selves = {name: self for name, (self, _) in true_figures(stacks).items()}
    return callgrind(selves, {edge: (1, cost) for edge, cost in edges.items()})


WRITERS = {"folded": folded, "perf-script": as_perf_script, "callgrind": as_callgrind}


@pytest.fixture(params=[(format, seed) for format in WRITERS for seed in range(4)], ids=str)
def generate(request, write):
    """generate(name) gives the stacks of that name and their file; `shuffled` writes them in another order."""
    format, seed = request.param

    def generate_file(name, shuffled=False):
        stacks = random_stacks(f"{name}{seed}", may_recurse=format != "callgrind")
        order = random.Random(seed).sample(list(stacks), len(stacks)) if shuffled else stacks
        return stacks, write(f"{name}{shuffled}", WRITERS[format]({stack: stacks[stack] for stack in order}))

    return generate_file


def test_figures_are_the_true_ones_and_self_costs_add_up(generate):
    stacks, path = generate("a")
    document = ask("top", path)
    assert figures(document) == true_figures(stacks)
    assert sum(figures(document, "self").values()) == document["total"] == sum(stacks.values())


@pytest.mark.parametrize("options", [[], ["--reverse"]], ids=["top-down", "reversed"])
def test_the_roots_of_a_tree_add_up(generate, options):
    stacks, path = generate("a")
    assert sum(root["total"] for root in ask("tree", *options, path)["roots"]) == pytest.approx(sum(stacks.values()))


def deltas(base, head):
    document = ask("diff", base, head)
    changes = {name: (delta["self"], delta["total"]) for name, delta in figures(document, "delta").items()}
    return document["overall"]["delta"], changes


def test_swapping_sides_negates(generate):
    (base_stacks, base), (head_stacks, head) = generate("a"), generate("b")
    overall, changes = deltas(base, head)
    assert overall == sum(head_stacks.values()) - sum(base_stacks.values()) == sum(s for s, _ in changes.values())
    assert deltas(head, base) == (-overall, {name: (-self, -total) for name, (self, total) in changes.items()})


def test_a_profile_against_itself_in_another_order_is_zero(generate):
    (_, path), (_, shuffled) = generate("a"), generate("a", shuffled=True)
    overall, changes = deltas(path, shuffled)
    assert (overall, set(changes.values())) == (0, {(0, 0)})
    assert set(figures(ask("diff", path, shuffled), "verdict").values()) == {"no-evidence"}


@pytest.mark.parametrize("command", ["top", "calls", "tree"])
def test_line_order_changes_nothing(generate, command):
    (_, path), (_, shuffled) = generate("a"), generate("a", shuffled=True)
    assert run(command, "--limit", "0", path).out == run(command, "--limit", "0", shuffled).out


@pytest.mark.parametrize("target", ["folded", "pprof", "callgrind", "speedscope"])
def test_conversions_keep_self_costs(generate, target):
    stacks, path = generate("a")
    selves = figures(ask("top", "-", stdin=run("convert", "--to", target, path).stdout), "self")
    expected = {name: self for name, (self, _) in true_figures(stacks).items() if self}
    assert {name: self for name, self in selves.items() if self} == pytest.approx(expected)


LARGE_FILES = {
    "folded": (folded, ""),
    "folded, with a title and log lines": (folded, "Results of run 3\n"),
    "folded, with fractions": (lambda stacks: folded({stack: cost / 10 for stack, cost in stacks.items()}), ""),
    "perf-script": (as_perf_script, ""),
    "perf-script, with a title and log lines": (as_perf_script, "Results of the nightly job\n"),
}


@pytest.mark.parametrize("kind", LARGE_FILES)
def test_a_file_that_is_read_in_parts_gives_the_same_bytes(write, kind):
    """Parts are at least 4 MiB. Each stretch of the file has stacks of its own, so parts meet names in other orders."""
    make, title = LARGE_FILES[kind]
    text, total = "", 0
    for stretch in range(5):
        stacks = random_stacks(stretch, count=1500)
        block = make(stacks)
        repeats = 3 * MIB // len(block) + 1
        text += (title if not stretch else title and "12:00:07 WARNING: slow disk\n") + block * repeats
        total += sum(stacks.values()) * repeats
    path = write("large", text)
    assert ask("top", path)["total"] == pytest.approx(total / 10 if "fractions" in kind else total)
    for command in ["calls --json", "tree --json", "convert --to pprof"]:
        outputs = {run(*command.split(), "--jobs", jobs, path).stdout for jobs in (1, 2, 3, 8)}
        assert len(outputs) == 1, command
    from_file = run("calls", "--csv", "--limit", "0", path).stdout
    for data in (text.encode(), COMPRESSORS["zstd"](text.encode())):
        assert run("calls", "--csv", "--limit", "0", "-", stdin=data).stdout == from_file


@pytest.mark.parametrize("command", ["diff --json", "flame", "report"])
def test_many_runs_give_the_same_bytes_on_any_number_of_threads(write, command):
    for side in ("base", "head"):
        for index in range(6):
            path = write(f"{side}/{index}", folded(random_stacks(f"{side}{index}")))
    sides = path.parent.with_name("base"), path.parent
    assert len({run(*command.split(), "--jobs", jobs, *sides).stdout for jobs in (1, 2, 8)}) == 1
