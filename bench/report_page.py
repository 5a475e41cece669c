#!/usr/bin/env python3
"""Measures the report for a pair of profiles: the cost of writing it, its size, and the times to open and to zoom."""

import argparse
import resource
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from chromium import Chromium

LOADS = 5

# Shares of the canvas's width and levels from its top. Each zoom is undone by a click on Reset.
CLICKS = [(share, level) for share in (0.1, 0.3, 0.5, 0.7, 0.9) for level in (1, 3, 5, 7)]
CANVAS = "#pictures .band:not([hidden]) canvas"

# A task queued from an animation frame's callback runs once that frame has been painted.
WATCHER = """
const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
const firstGraph = new Promise((done) => new MutationObserver((_, observer) => {
  if (document.querySelector('footer')) {
    observer.disconnect();
    done(painted());
  }
}).observe(document, {childList: true, subtree: true}));

async function timeClick(selector, share, level) {
  const target = document.querySelector(selector);
  if (!target) {
    return null;
  }
  const {left, top, width} = target.getBoundingClientRect();
  const before = location.hash;
  const start = performance.now();
  target.dispatchEvent(new MouseEvent('click', {clientX: left + share * width, clientY: top + (level + 0.5) * 19}));
  const end = await painted();
  // Graphs out of sight are painted a little later, which counts in the CPU time.
  await new Promise((done) => setTimeout(done, 150));
  return location.hash === before ? null : end - start;
}
"""


class Timing(NamedTuple):
    """Milliseconds. CPU time, in the browser the main thread's, says more than the clock on a busy machine."""

    clock: float
    cpu: float


def time_writing(command: list[str]) -> Timing:
    start, before = time.monotonic(), resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Timing(1000 * (time.monotonic() - start), 1000 * cpu)


def cpu_so_far(browser: Chromium) -> float:
    metrics = {metric["name"]: metric["value"] for metric in browser.call("Performance.getMetrics")["metrics"]}
    return 1000 * float(metrics["ThreadTime"])


def time_page(page: Path) -> tuple[Timing, list[Timing]]:
    """The first graph and the zooms, in a new browser so that nothing is cached."""
    with Chromium() as browser:
        browser.emulate(1366, 900)
        browser.call("Page.addScriptToEvaluateOnNewDocument", source=WATCHER)
        browser.call("Performance.enable", timeDomain="threadTicks")
        browser.open(page)
        first = Timing(browser.evaluate("firstGraph"), cpu_so_far(browser))
        return first, time_zooms(browser)


def time_zooms(browser: Chromium) -> list[Timing]:
    browser.evaluate("document.querySelector('#pictures').scrollIntoView(), painted()")
    time.sleep(1)  # as a reader looks before the first click
    timings = []
    for share, level in CLICKS:
        for click in (f"timeClick('{CANVAS}', {share}, {level})", "timeClick('#reset', 0, 0)"):
            before = cpu_so_far(browser)
            clock = browser.evaluate(click)
            if clock is not None:
                timings.append(Timing(clock, cpu_so_far(browser) - before))
    return timings


def summarise(what: str, timings: list[Timing], aim: str) -> None:
    clock, cpu = (f"median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms" for times in zip(*timings))
    print(f"{what} ({len(timings)} times; aim: {aim})\n  clock: {clock}\n  CPU: {cpu}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("base")
    parser.add_argument("head")
    parser.add_argument("--profdiff", default=Path(__file__).resolve().parent.parent / "build" / "profdiff")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder) / "report.html"
        command = [options.profdiff, "report", options.base, options.head, "-o", page]
        summarise("writing", [time_writing(command) for _ in range(LOADS)], "3000 ms")
        print(f"memory: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6:.0f} MB (aim: 400 MB)")
        print(f"size: {page.stat().st_size / 1e6:.1f} MB (aim: 10 MB)")
        loads = [time_page(page) for _ in range(LOADS)]
    summarise("first graph", [first for first, _ in loads], "2000 ms")
    summarise("first zoom", [zooms[0] for _, zooms in loads], "50 ms")
    summarise("zoom in or out", [zoom for _, zooms in loads for zoom in zooms], "50 ms")


if __name__ == "__main__":
    main()
