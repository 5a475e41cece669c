"""Two builds of profdiff on the same work."""

from statistics import median

from timing import Command, Ratio, print_row, run_once, show_seconds, times_in_turns


def print_against(ours: dict[str, Command], theirs: dict[str, Command], least_rounds: int) -> None:
    """Both have the same rows, by title. A ratio above 1 means that this build is slower."""
    print_row("Work", "This build", "The other", "Ratio", "Peak memory", "The other's")
    print_row("---", *["--:"] * 5)
    for title in ours:
        # These first runs also fill the page cache.
        peaks = [f"{run_once(build[title]).peak_mb:.0f} MB" for build in (ours, theirs)]
        this, other = times_in_turns(ours[title], theirs[title], least_rounds=least_rounds)
        print_row(title, show_seconds(median(this)), show_seconds(median(other)), str(Ratio.of(this, other)), *peaks)
