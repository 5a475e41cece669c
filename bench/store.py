#!/usr/bin/env python3
"""Times both kinds of store beside the same runs as files: a fleet of 10 million rows, and a long history.

    scripts/packages bench && scripts/tools clickhouse-server
    PATH=$PATH:build-tools/bin bench/store.py build/profdiff
"""

import argparse
import json
import os
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from clickhouse_server import PASSWORD, Server, running_server
from timing import Command, median_seconds, print_row, run_once, show_seconds

HOSTS = 20
DISTINCT_STACKS = 2000
STACKS_IN_A_PROFILE = 24  # each takes four rows: its function, frame, stack and sample
OWN_ROWS = 10_000_000
OWN_QUERY = "SELECT (host, intDiv(second, 1000)) AS run, stack, value FROM stacks WHERE version = {version}"


def write_runs(directory: Path, count: int, pick: Callable[[], list[int]], draw: random.Random) -> int:
    """Gives their total."""
    directory.mkdir(parents=True)
    total = 0
    for run in range(count):
        costs = {stack: draw.randint(950, 1050) for stack in pick()}
        (directory / f"{run}.folded").write_text("".join(f"main;work_{name} {cost}\n" for name, cost in costs.items()))
        total += sum(costs.values())
    return total


def add_all(profdiff: Path, place: str, additions: list[Command]) -> float:
    start = time.perf_counter()
    for addition in additions:
        run_once([profdiff, "store", "add", "--store", place, *addition])
    return time.perf_counter() - start


def compare(title: str, commands: dict[str, Command], check: Callable[[dict[str, float]], bool]) -> None:
    """The first command is the reference."""
    outcomes = [run_once(command) for command in commands.values()]
    seconds = median_seconds(*commands.values())
    for name, outcome, own in zip(commands, outcomes, seconds):
        if not check(json.loads(outcome.output)):
            raise SystemExit(f"{title}, {name}: the answer is wrong")
        print_row(title, name, show_seconds(own), f"{own / seconds[0]:.2f}", f"{outcome.peak_mb:.0f} MB")


def time_fleet(profdiff: Path, work: Path, server: Server, profiles: int) -> None:
    draw = random.Random(1)
    hosts = [work / f"web-{host}" for host in range(HOSTS)]
    total = sum(
        write_runs(host, profiles // HOSTS, lambda: draw.sample(range(DISTINCT_STACKS), STACKS_IN_A_PROFILE), draw)
        for host in hosts
    )
    places = {"SQLite": str(work / "fleet.db"), "ClickHouse": server.place("fleet")}
    for name, place in places.items():
        seconds = add_all(profdiff, place, [[host, "--tag", f"host={host.name}"] for host in hosts])
        print_row(f"add {profiles:,} profiles", name, show_seconds(seconds), "", "")
    server.sql("OPTIMIZE TABLE fleet.profdiff_v1_rows FINAL")  # or its merging would share the processors
    rows = int(server.sql("SELECT count() FROM fleet.profdiff_v1_rows"))
    top: Command = [profdiff, "top", "--json", "--mean"]
    commands = {name: [*top, "--store", place, "store:"] for name, place in places.items()}
    compare(f"top of {rows:,} rows", {"files": [*top, *hosts], **commands},
            lambda answer: abs(answer["total"] * profiles / total - 1) < 1e-9)


def time_own_table(profdiff: Path, server: Server) -> None:
    server.sql(
        "CREATE TABLE default.stacks ENGINE = MergeTree ORDER BY (version, host, second) AS SELECT 'v1' AS version,"
        f" concat('web-', toString(number % {HOSTS})) AS host, intDiv(number, {OWN_ROWS // 5000}) AS second,"
        f" ['main', concat('work_', toString(intHash64(number) % {DISTINCT_STACKS}))] AS stack, toInt64(3) AS value"
        f" FROM (SELECT number FROM system.numbers LIMIT {OWN_ROWS})"
    )
    server.sql("OPTIMIZE TABLE default.stacks FINAL")
    top: Command = [profdiff, "top", "--json", "--store", server.place("default"), "--store-query", OWN_QUERY]
    outcome = run_once([*top, "store:version=v1"])
    if json.loads(outcome.output)["total"] != 3 * OWN_ROWS:
        raise SystemExit("--store-query: the answer is wrong")
    query = OWN_QUERY.format(version="'v1'")
    sums = f"SELECT run, stack, sum(value) FROM ({query}) GROUP BY run, stack ORDER BY run, stack"
    curl: Command = ["curl", "-sf", "--noproxy", "*", "-u", f"default:{PASSWORD}", f"127.0.0.1:{server.port}"]
    bare, own = median_seconds([*curl, "--data-binary", sums], [*top, "store:version=v1"])
    title = f"--store-query on {OWN_ROWS:,} rows"
    print_row(title, "its sums by curl", show_seconds(bare), "1.00", "")
    print_row(title, "ClickHouse", show_seconds(own), f"{own / bare:.2f}", f"{outcome.peak_mb:.0f} MB")


def time_history(profdiff: Path, work: Path, server: Server, count: int) -> None:
    draw = random.Random(2)
    versions = [work / f"version-{index}" for index in range(count)]
    for version in versions:
        write_runs(version, 5, lambda: list(range(100)), draw)
    places = {"SQLite": str(work / "history.db"), "ClickHouse": server.place("history")}
    for place in places.values():
        add_all(profdiff, place, [[version, "--commit", f"{index:040x}", "--tag", f"half={2 * index // count}"]
                                  for index, version in enumerate(versions)])
    history: Command = [profdiff, "history", "--json"]
    for selector, operands in (("store:half=0", versions[: count // 2]), ("store:", versions)):
        commands = {name: [*history, "--store", place, selector] for name, place in places.items()}
        compare(f"history of {len(operands):,} versions", {"files": [*history, *operands], **commands},
                lambda answer: not answer["steps"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("profdiff", type=Path)
    parser.add_argument("--profiles", type=int, default=100_000, help="of the fleet")
    parser.add_argument("--versions", type=int, default=1000, help="of the history")
    options = parser.parse_args()
    os.environ["CLICKHOUSE_PASSWORD"] = PASSWORD
    with tempfile.TemporaryDirectory() as directory, running_server(Path(directory)) as server:
        print_row("Work", "From", "Time", "Ratio", "Peak memory")
        print_row(*["---"] * 5)
        time_fleet(options.profdiff, Path(directory), server, options.profiles)
        time_own_table(options.profdiff, server)
        time_history(options.profdiff, Path(directory), server, options.versions)


if __name__ == "__main__":
    main()
