"""Austin's folded stacks, whose numbers are what its comments say. The lines follow src/events.h in Austin 3."""

from tool import FIXTURES, ask, figures, refusal, run, warning_codes

WALL = FIXTURES / "folded" / "austin.folded"


def austin(mode, *samples):
    lines = "".join(f"P41;T0:41;app.py:main:3;app.py:{name}:9 {value}\n" for name, value in samples)
    return f"# austin: 3.6.0\n# interval: 1000\n# mode: {mode}\n\n{lines}\n# duration: 9000\n".encode()


def selves(data, *options):
    document = ask("top", *options, "-", stdin=data)
    assert document["warnings"] == []
    return document["unit"], {name: cost for name, cost in figures(document, "self").items() if cost}


def test_times_are_microseconds():
    assert selves(WALL.read_bytes()) == ("nanoseconds", {"work": 480_000, "wait": 310_000, "save": 210_000})


def test_memory_mode_gives_changes_in_bytes():
    assert selves(austin("memory", ("grow", 8192), ("free", -4096))) == ("bytes", {"grow": 8192, "free": -4096})


def test_full_mode_gives_three_metrics():
    data = austin("full", ("work", "1000,0,4096"), ("wait", "3000,1,0"), ("work", "1500,0,-1024"))
    assert selves(data) == ("nanoseconds", {"work": 2_500_000, "wait": 3_000_000})
    assert selves(data, "--metric", "cpu-time") == ("nanoseconds", {"work": 2_500_000})
    assert selves(data, "--metric", "memory") == ("bytes", {"work": 3072})


def test_noise_follows_the_samples_and_not_the_microseconds(write):
    """Ten samples against thirteen show nothing; a thousand against 1,300 do, also when they were added up."""

    def verdict(lines, weight):
        steady = [(f"steady_{index}", 1000 * weight) for index in range(8)] * lines
        base = write("base", austin("cpu", *steady, *[("work", 1000 * weight)] * lines))
        more = [("work", 1000)] * round(lines * 1.3) if weight == 1 else [("work", 1300 * weight)]
        return figures(ask("diff", base, write("head", austin("cpu", *steady, *more))), "verdict")["work"]

    assert [verdict(10, 1), verdict(1000, 1), verdict(1, 1000)] == ["no-evidence", "suspect", "suspect"]


def test_wall_time_is_not_compared_with_cpu_time_in_silence(write):
    sides = [write(mode, austin(mode, ("work", 1000))) for mode in ("wall", "cpu")]
    assert "not-comparable" in warning_codes(ask("diff", *sides))


def test_the_program_s_own_output_is_no_sample():
    document = ask("top", "-", stdin=austin("wall", ("work", 1000)) + b"total 42\n")
    assert (document["total"], warning_codes(document)) == (1_000_000, ["stray-lines"])


def test_joined_files_need_one_mode():
    joined = austin("wall", ("work", 1000)) + austin("memory", ("work", 4096))
    assert "line 10: expected the mode 'wall'" in refusal("top", "-", stdin=joined)


def test_a_large_file_keeps_its_unit_throughout(write):
    path = write("large", austin("wall", *[("work", 10)] * 250_000))
    assert ask("top", "--jobs", "2", path)["total"] == 2_500_000_000


def test_the_drop_ins_take_the_numbers_as_they_are():
    assert "app.py:save:12 210 210" in run("difffolded", WALL, WALL).out


def test_an_impossible_time():
    assert "line 5: expected a finite count below 2^64" in refusal("top", "-", stdin=austin("wall", ("work", 2**64)))
