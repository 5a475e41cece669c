"""The speed and memory that profdiff is held to, each against a yardstick that runs on the same machine."""

from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median

from races import Race, check_agreement
from timing import Command, Ratio, print_row, run_once, show_seconds, times_in_turns


@dataclass
class Aim:
    """By default the yardstick is the race's peer."""

    race: Race
    yardstick: str = ""  # a command that only passes over the same files
    most_times_as_long: float | None = None
    least_times_faster: float | None = None
    most_mb: float | None = None

    def describe(self) -> str:
        parts = [
            f"{self.most_times_as_long}x as long" if self.most_times_as_long else "",
            f"{self.least_times_faster}x faster" if self.least_times_faster else "",
            f"{self.most_mb} MB" if self.most_mb else "",
        ]
        return ", ".join(filter(None, parts))


def all_aims(races: list[Race]) -> list[Aim]:
    by_name = {race.name: race for race in races}
    folded = by_name["folded"]
    report = replace(folded, name="report", work="`report`, folded", ours=["report", *folded.inputs()])
    return [
        Aim(by_name["perf-script"], "wc -l", most_times_as_long=2.5, most_mb=60),
        Aim(folded, "wc -l", most_times_as_long=2.2, most_mb=60),
        Aim(by_name["pprof"], "gzip -t", most_times_as_long=1.0, most_mb=170),
        Aim(by_name["callgrind"], least_times_faster=220),
        Aim(by_name["XHProf"], least_times_faster=2),
        Aim(by_name["JFR"], least_times_faster=30),
        Aim(by_name["heaptrack"], least_times_faster=3),
        Aim(report, most_mb=250),
    ]


def print_aims_heading() -> None:
    print_row("Work", "profdiff", "Against", "Its time", "Measured", "Peak memory", "Aim", "Met")
    print_row("---", "--:", "---", "--:", "---", "--:", "---", "---")


def print_aim(aim: Aim, profdiff: Path, least_rounds: int) -> None:
    race = aim.race
    commands: list[Command] = [[profdiff, *race.ours]]
    if aim.yardstick:
        commands.append([*aim.yardstick.split(), *race.inputs()])
    elif aim.least_times_faster and not race.can_run():
        print_row(race.title(), "", race.peer_name, "not installed", "", "", aim.describe(), "")
        return
    elif aim.least_times_faster:
        check_agreement(race, profdiff)
        commands.append(race.peer)
    peak_mb = median(run_once(commands[0]).peak_mb for _ in range(3))
    ours, *others = times_in_turns(*commands, least_rounds=least_rounds)
    is_met = not aim.most_mb or peak_mb <= aim.most_mb
    cells = ["", "", ""]
    if aim.most_times_as_long:
        ratio = Ratio.of(ours, others[0])
        is_met &= ratio.middle <= aim.most_times_as_long
        cells = [f"`{aim.yardstick}`", show_seconds(median(others[0])), f"{ratio} as long"]
    elif aim.least_times_faster:
        ratio = Ratio.of(others[0], ours)
        is_met &= ratio.middle >= aim.least_times_faster
        cells = [race.peer_name, show_seconds(median(others[0])), f"{ratio} faster"]
    verdict = "yes" if is_met else "no"
    print_row(race.title(), show_seconds(median(ours)), *cells, f"{peak_mb:.0f} MB", aim.describe(), verdict)
