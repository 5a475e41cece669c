"""Commands on small files, where starting up is most of the time, against the first release."""

import subprocess
from pathlib import Path
from statistics import median

from timing import Command, Ratio, print_row, run_once, shell, show_seconds, times_in_turns

ROOT = Path(__file__).resolve().parent.parent
RELEASE = "0.1.0"
RELEASE_COMMIT = "7b10c42"
MOST_TIMES_AS_LONG = 1.2
FIXTURES = ("perf-script/deep.txt", "pprof/go-cpu.pb.gz", "callgrind/yappi.callgrind", "cpuprofile/node.cpuprofile")


def build_release(folder: Path) -> Path:
    """From the repository's history, once."""
    profdiff = folder / "build" / "profdiff"
    if not profdiff.exists():
        script = 'mkdir -p "$3"; git -C "$1" archive "$2" | tar -x -C "$3"; "$3/scripts/build"'
        subprocess.run(shell(script, ROOT, RELEASE_COMMIT, folder), check=True)
    return profdiff


def small_commands(profdiff: Path) -> dict[str, Command]:
    """By title: every command of the release that reads profiles, and `diff` on the commonest formats."""
    base, head = ROOT / "examples" / "base", ROOT / "examples" / "head"
    fixtures = ROOT / "tests" / "fixtures"
    commands: dict[str, Command] = {
        "`diff`, examples/": ["diff", base, head],
        "`check`, examples/": ["check", head, head],
        "`flame`, examples/": ["flame", base, head],
        "`report`, examples/": ["report", base, head],
        **{f"`{name}`, examples/": [name, base] for name in ("top", "calls", "tree", "info")},
        "`convert`, examples/": ["convert", "--to", "pprof", base],
        "`difffolded`, examples/": ["difffolded", min(base.iterdir()), min(head.iterdir())],
        "`stackcollapse-perf`, deep.txt": ["stackcollapse-perf", fixtures / "perf-script" / "deep.txt"],
    }
    for name in FIXTURES:
        commands[f"`diff`, {Path(name).name}"] = ["diff", fixtures / name, fixtures / name]
    return {title: [profdiff, *words] for title, words in commands.items()}


def print_small_files(profdiff: Path, release: Path) -> None:
    """A row of the table in aims.py, for the command that compares worst."""
    ours, theirs = small_commands(profdiff), small_commands(release)
    times = {title: times_in_turns(ours[title], theirs[title]) for title in ours}
    worst = max(times, key=lambda title: Ratio.of(*times[title]).middle)
    ratio = Ratio.of(*times[worst])
    print_row(
        f"The worst of {len(times)} commands on small files: {worst}",
        show_seconds(median(times[worst][0])),
        f"profdiff {RELEASE}",
        show_seconds(median(times[worst][1])),
        f"{ratio} as long",
        f"{run_once(ours[worst]).peak_mb:.0f} MB",
        f"{MOST_TIMES_AS_LONG}x as long",
        "yes" if ratio.middle <= MOST_TIMES_AS_LONG else "no",
    )
