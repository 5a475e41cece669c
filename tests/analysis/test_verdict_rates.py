"""The rates of docs/verdicts.md hold on seeded draws from the real recordings in bench/noise."""

import gzip
from math import sqrt
from statistics import NormalDist, mean

import pytest
from tool import PROFDIFF
from verdict_rates import CULPRITS, NOISE, PLANTED, Trial, regression_rates, unchanged_rates

DRAWS = 150
IN_SAMPLES = ("--metric", "samples")  # the powers below are worked out for counts

# The method's nominal rates.
FUNCTION_ALARMS = 0.03
OVERALL_ALARMS = 0.01
COVER = 0.95

SAMPLES = {"ledger": 2600, "report": 1100}
SHARES = {"medium": 0.1, "dominant": 0.25}

# Student's t with the 12 degrees of five runs a side, at each culprit's share of the 3%: p = 0.003 and 0.0075.
CRITICAL = {"medium": 3.71, "dominant": 3.21}


def leeway(rate):
    """Three standard errors of a rate that is counted in so many draws."""
    return 3 * sqrt(rate * (1 - rate) / DRAWS)


def at_most(rate):
    return rate + leeway(rate)


def at_least(rate):
    return rate - leeway(rate)


def power(workload, variant):
    """Of the moderated t-test with five runs a side, if real counts spread twice as far as Poisson's."""
    base = SAMPLES[workload] * SHARES[variant]
    change = PLANTED[variant] * base
    middle = base + change / 2
    error = sqrt((4 * middle + (0.02 * middle) ** 2) * (1 / 5 + 1 / 5 + 0.05))
    return NormalDist().cdf(change / error - CRITICAL[variant])


def test_no_recording_is_a_copy_of_another():
    """A draw takes each file once, so its runs are then distinct."""
    runs = [gzip.decompress(path.read_bytes()) for path in NOISE.glob("*/*/*")]
    assert len(set(runs)) == len(runs) == 2 * (40 + 4 * 12)


@pytest.mark.parametrize("runs", [2, 3, 5])
@pytest.mark.parametrize("workload", CULPRITS)
def test_unchanged_code(workload, runs):
    outcomes, cover = unchanged_rates(Trial(PROFDIFF, workload, runs, DRAWS))
    assert outcomes["alarm"] / DRAWS <= at_most(FUNCTION_ALARMS + OVERALL_ALARMS)
    assert cover >= at_least(COVER)


@pytest.mark.parametrize("workload", CULPRITS)
def test_planted_regressions(workload):
    trial = Trial(PROFDIFF, workload, 5, DRAWS, IN_SAMPLES)
    rates = {variant: regression_rates(trial, variant) for variant in PLANTED}
    # Five runs have next to no power for the small one.
    for variant in ("medium", "dominant"):
        assert rates[variant]["found"] >= at_least(power(workload, variant)), variant
    assert max(each["innocent"] for each in rates.values()) <= at_most(FUNCTION_ALARMS)
    # Draws reuse a variant's 12 runs, so one culprit's cover is close to a single experiment.
    assert mean(each["covered"] for each in rates.values()) >= at_least(COVER)


def test_more_work_everywhere():
    """Totals that vary by 8% give a change of 15% a t of 3.9 in ten runs a side. That is just what p = 0.01/K asks of
    18 degrees with ten indicators, so the total alone finds it half of the time."""
    documents = Trial(PROFDIFF, "ledger", 10, DRAWS, IN_SAMPLES).comparisons("uniform")
    assert mean(each["overall"]["verdict"] == "regressed" for each in documents) >= at_least(0.5)
