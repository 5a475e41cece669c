"""How time and memory grow with the input."""

from pathlib import Path

from timing import Command, median_seconds, print_row, run_once, shell, show_seconds

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
SUFFIXES = ("perf.txt", "folded", "callgrind", "pb.gz", "pstats", "cpuprofile", "xhprof.json")


def print_growth(profdiff: Path, folder: Path, tenth: Path) -> None:
    """`tenth` holds the workloads at a tenth of the size of those in `folder`."""
    print_row("Growth", "Measured")
    print_row("---", "---")
    ratios = []
    for suffix in SUFFIXES:
        pairs: list[Command] = [
            [profdiff, each / f"base.{suffix}", each / f"head.{suffix}"] for each in (tenth, folder)
        ]
        for pair in pairs:
            run_once(pair)
        small, large = median_seconds(*pairs)
        ratios.append(f"{suffix} {large / small:.1f}x")
    print_row("Time of `diff` for ten times the input", ", ".join(ratios))

    repeat = 'for _ in $(seq "$3"); do cat "$2"; done | "$1" top -'
    for suffix in SUFFIXES[:2]:
        once, tenfold = (run_once(shell(repeat, profdiff, folder / f"base.{suffix}", times)) for times in ("1", "10"))
        print_row(
            f"Memory for {suffix} once, then ten times over, from a pipe",
            f"{once.peak_mb:.0f} MB, {tenfold.peak_mb:.0f} MB",
        )

    for label, place in (("15 MB", tenth), ("150 MB", folder)):
        peaks = []
        for runs in (3, 500):
            sides = [word for side in ("base", "head") for word in ("{", *[str(place / f"{side}.folded")] * runs, "}")]
            peaks.append(f"{run_once([profdiff, *sides]).peak_mb:.0f} MB")
        print_row(f"Memory for 3 against 3, then 500 against 500 folded runs of {label}", ", ".join(peaks))

    (seconds,) = median_seconds([profdiff, EXAMPLES / "base", EXAMPLES / "head"])
    print_row("Time of `diff` on examples/", show_seconds(seconds))
