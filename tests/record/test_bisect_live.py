"""`bisect` on real programs, under real profilers."""

from pathlib import Path

import pytest

from histories import bisect, idle, merge
from recordings import PYTHON, require_sampling
from repositories import commit_all, enter_new_repository, git

pytestmark = pytest.mark.needs("git")

STAGES = ("parse", "render", "layout", "sort", "hash", "save")
SLOW_LINE = "    for (long i = 0; i < 2 * rounds; i++) check += i;"
BUILD = ("--build", "gcc -O0 -g -fno-omit-frame-pointer app.c -o app", "-w0")

C_PROGRAM = "#include <stdlib.h>\nvolatile long sink, check;\n"
for stage in STAGES:
    C_PROGRAM += f"void {stage}(long rounds)\n{{\n"
    C_PROGRAM += f"    for (long {stage}s = 0; {stage}s < rounds; {stage}s++) sink++;\n}}\n"
C_PROGRAM += "int main(int count, char **words)\n{\n    long rounds = atol(words[1]);\n"
C_PROGRAM += "".join(f"    {stage}(rounds);\n" for stage in STAGES) + "    return 0;\n}\n"


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    return enter_new_repository(tmp_path, monkeypatch)


def start(name, text):
    Path(name).write_text(text)
    commit_all("Start")
    git("tag", "good")


def edit(subject, old, new, name="app.c"):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new))
    return commit_all(subject)


def slow_parse_down():
    return edit("Check the input", "parses++) sink++;\n", f"parses++) sink++;\n{SLOW_LINE}\n")


def assert_quotes(result, text, name="app.c"):
    source = result["causes"][0]["source"]
    number = git("show", f"{result['commit']}:{name}").split("\n").index(text) + 1
    assert (source["file"], source["line"], source["edited"]) == (name, number, True)
    assert text in [line["text"] for line in source["lines"] if line["edited"]]


@pytest.mark.needs("gcc", "valgrind")
def test_under_callgrind():
    """With a merge, a commit that does not compile, a rename, moved lines, and a speed-up."""
    start("app.c", C_PROGRAM)
    git("checkout", "-q", "-b", "topic")
    idle(1)
    guilty = slow_parse_down()
    git("checkout", "-q", "main")
    edit("Move all down", "#include", "\n\n\n#include")
    merge("topic")
    broken = edit("Break the build", "return 0;", "return 0")
    edit("Mend the build", "return 0", "return 0;")
    edit("Rename parse", "parse(", "scan(")
    edit("Speed save up", "saves < rounds", "saves < 5000")
    result = bisect(*BUILD, profiler=("-p", "callgrind"), command="./app 100000")
    assert (result["followed"]["name"], result["commit"], result["causes"][0]["name"]) == ("scan", guilty, "parse")
    assert {skipped["commit"] for skipped in result["skipped"]} <= {broken}
    # The loop runs 200,000 times, with the same few instructions each time.
    each = result["steps"][0]["estimate"] / 200000
    assert each == pytest.approx(round(each), abs=0.001) and 5 <= each <= 15
    assert_quotes(result, SLOW_LINE)


@pytest.mark.needs("gcc", "valgrind")
def test_a_function_that_is_called_more_often():
    start("app.c", C_PROGRAM)
    idle(1)
    guilty = edit("Hash twice", "    hash(rounds);\n", "    hash(rounds);\n    hash(rounds + 0);\n")
    edit("Slow parse down a little", "parses < rounds", "parses < rounds + 20000")
    result = bisect(*BUILD, profiler=("-p", "callgrind"), command="./app 100000")
    assert [step["commit"] for step in result["steps"]] == [guilty]
    assert (result["causes"][0]["name"], result["causes"][0]["kind"]) == ("main", "more-calls")
    assert_quotes(result, "    hash(rounds + 0);")


@pytest.mark.needs("gcc", "perf")
def test_under_perf(tmp_path):
    require_sampling(tmp_path)
    # A chain of multiplications takes the same time wherever its loop lies; one through memory does not.
    start("app.c", C_PROGRAM.replace("sink++;", "sink = sink * sink % 1000003;"))
    idle(1)
    slow_line = "    for (long i = 0; i < 3 * rounds; i++) sink = sink * sink % 1000003;"
    guilty = edit("Check the input", "}\nvoid render", f"{slow_line}\n}}\nvoid render")
    edit("Move all down", "#include", "\n\n\n#include")
    result = bisect(*BUILD, profiler=("-p", "perf", "--call-graph", "fp"), command="./app 1500000")
    assert (result["commit"], result["causes"][0]["name"]) == (guilty, "parse")
    assert result["base"]["runs"] == result["head"]["runs"] >= 6
    assert_quotes(result, slow_line)


def test_a_python_script_needs_no_build():
    program = "".join(f"def {stage}():\n    for i in range(100000):\n        i * i\n" for stage in STAGES)
    start("app.py", program + "".join(f"{stage}()\n" for stage in STAGES))
    idle(1)
    guilty = edit("Check the input", "def parse():\n", "def parse():\n    for j in range(500000): j * j\n", "app.py")
    profiler = ("-p", "cprofile", "--clock", "cpu", "-w0")
    result = bisect(profiler=profiler, command=f"{PYTHON} app.py")
    assert (result["commit"], result["causes"][0]["name"]) == (guilty, "parse")
    assert result["causes"][0]["source"]["edited"]
