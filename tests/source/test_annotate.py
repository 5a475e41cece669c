"""`annotate`. The figures follow from the costs in edited_programs.py."""

import csv
import io
import json

import pytest

from edited_programs import BASE, LICENCE, SELF, exact, line_with, lines_of, number, stacks, trees
from profiles import folded
from tool import ask, refusal, run, warning_codes

pytestmark = pytest.mark.needs("git")

SLOWER = LICENCE + BASE.replace("    return sum;", "    sum = mix(sum);\n    return sum;")
SLOWER_SELF = {**SELF, "sum = mix(sum);": 1500}


@pytest.fixture(params=["stacks", "graph"])
def profile(request, write):
    def save(name, source, selves, **options):
        is_graph = request.param == "graph"
        return write(name, exact(source, selves, **options) if is_graph else folded(stacks(source, selves, **options)))

    return save


def costs(line):
    return line["self"], line["total"]


def test_the_cost_of_a_call_is_on_the_line_that_makes_it(profile, write, tmp_path):
    write("src/app.c", BASE)
    document = ask("annotate", profile("one", BASE, SELF), cwd=tmp_path)
    assert [file["file"] for file in document["files"]] == ["src/app.c"] and not document["warnings"]
    assert costs(line_with(document, "sum * 31")) == (4000, 4000)
    assert costs(line_with(document, "= hash(key)")) == (200, 6300)
    assert costs(line_with(document, "return lookup")) == (0, 7200)
    assert all(line["text"] == BASE.splitlines()[line["line"] - 1] for line in lines_of(document))


def test_cold_lines_are_folded_but_for_some_context(write, tmp_path):
    write("app.c", "void f(void)\n{\n" + "".join(f"    step({line});\n" for line in range(3, 100)) + "}\n")
    profile = write("one", "f (app.c:20) 500\nf (app.c:50) 1\nf (app.c:80) 499\n")

    def shown(*options):
        rows = [row.split() for row in run("annotate", profile, *options, cwd=tmp_path).out.splitlines()[4:]]
        return [int(row[0]) if row[0].isdigit() else row[0] for row in rows]

    assert shown() == [1, "...", 18, 19, 20, 21, 22, "...", 78, 79, 80, 81, 82]
    assert shown("--context", "0") == [1, "...", 20, "...", 80]
    assert 50 in [line["line"] for line in lines_of(ask("annotate", profile, cwd=tmp_path))]


def test_functions_are_chosen_by_cost_or_by_name(profile, write, tmp_path):
    write("app.c", BASE)
    one = profile("one", BASE, SELF)
    assert ask("annotate", one, cwd=tmp_path)["files"][0]["functions"] == ["hash", "main", "lookup"]
    assert ask("annotate", one, "-n", 1, cwd=tmp_path)["files"][0]["functions"] == ["hash"]
    assert ask("annotate", one, "-f", "look", cwd=tmp_path)["files"][0]["functions"] == ["lookup"]
    assert "matches nothing" in refusal("annotate", one, "-f", "absent", cwd=tmp_path)


def test_a_line_that_recursion_passes_twice_counts_once(write, tmp_path):
    write("a.py", "def f(n):\n    return [f(m) for m in range(n)]\n")
    profile = write("one", "f (a.py:2);<listcomp> (a.py:2);f (a.py:2) 7\nf (a.py:2);<listcomp> (a.py:2) 3\n")
    assert costs(line_with(ask("annotate", profile, cwd=tmp_path), "return", "a.py")) == (10, 10)


def test_no_line_of_a_recursive_graph_costs_more_than_its_function(write, tmp_path):
    write("app.c", "int f(int n)\n{\n    return n ? f(n - 1) : 0;\n}\n")
    text = "creator: callgrind-3.19.0\nevents: Ir\nfl=app.c\nfn=f\n3 10\ncfn=f'2\ncalls=1 1\n3 30\n"
    text += "fn=f'2\n3 30\ncfn=f'2\ncalls=2 1\n3 30\n"
    assert costs(line_with(ask("annotate", write("one", text), cwd=tmp_path), "return")) == (40, 40)


def test_inlined_code_stands_at_its_own_place(write, tmp_path):
    write("app.c", "int f(void)\n{\n    return twice(2);\n}\n")
    write("twice.h", "static inline int twice(int n)\n{\n    return n + n;\n}\n")
    profile = write("one", "events: Ir\nfl=/b/app.c\nfn=f\n3 10\nfi=/b/twice.h\n3 70\nfe=/b/app.c\n4 1\n")
    document = ask("annotate", profile, cwd=tmp_path)
    assert line_with(document, "n + n", "twice.h")["self"] == 70
    assert line_with(document, "return twice")["self"] == 10


def test_v8s_ticks_share_a_nodes_samples_among_its_lines(write, tmp_path):
    write("app.js", "function f() {\n  a();\n  b();\n}\n")
    frame = {"functionName": "f", "url": "file:///srv/app.js", "lineNumber": 0, "columnNumber": 10}
    nodes = [{"id": 1, "callFrame": {"functionName": "(root)"}, "children": [2]},
             {"id": 2, "callFrame": frame, "positionTicks": [{"line": 2, "ticks": 30}, {"line": 3, "ticks": 10}]}]
    profile = write("one", json.dumps({"nodes": nodes, "samples": [2] * 40}))
    assert [line["self"] for line in lines_of(ask("annotate", profile, cwd=tmp_path), "app.js")] == [0, 30, 10, 0]


def test_two_sides_are_a_diff_in_which_a_line_that_only_moved_has_no_change(profile, write):
    sides = profile("base", BASE, SELF), profile("head", SLOWER, SLOWER_SELF)
    document = ask("annotate", *sides, *trees(write, BASE, SLOWER))
    added = line_with(document, "mix(sum)")
    assert (added["base_line"], added["head_line"], added["edited"]) == (None, number(SLOWER, "mix"), True)
    assert (costs(added["base"]), costs(added["head"]), costs(added["delta"])) == ((0, 0), (1500, 1500), (1500, 1500))
    assert costs(line_with(document, "= hash(key)")["delta"]) == (0, 1500)
    others = [line for line in lines_of(document) if line is not added]
    assert all(line["delta"]["self"] == 0 and not line["edited"] for line in others)
    assert all(BASE.splitlines()[line["base_line"] - 1] == line["text"] for line in others)


def test_a_rewritten_line_is_removed_and_then_added(profile, write):
    head = BASE.replace("* 31", "* 33")
    selves = {text.replace("* 31", "* 33"): cost for text, cost in SELF.items()}
    sides = profile("base", BASE, SELF), profile("head", head, selves)
    lines = lines_of(ask("annotate", *sides, *trees(write, BASE, head)))
    edited = [(line["base_line"], line["head_line"], line["delta"]["self"]) for line in lines if line["edited"]]
    assert edited == [(7, None, -4000), (None, 7, 4000)]


def test_lines_are_paired_across_a_renamed_file(profile, write):
    sides = profile("base", BASE, SELF), profile("head", SLOWER, SLOWER_SELF, path="/ci/lib/table.c")
    document = ask("annotate", *sides, *trees(write, BASE, SLOWER, ("src/app.c", "lib/table.c")))
    assert [(file["base_file"], file["file"]) for file in document["files"]] == [("src/app.c", "lib/table.c")]
    assert [line["text"].strip() for line in lines_of(document, "table.c") if line["edited"]] == ["sum = mix(sum);"]


def test_functions_that_changed_places_are_not_edited(profile, write):
    top, hashing, lookup, main = BASE.split("\n\n")
    head = "\n\n".join([top, main.strip(), lookup, hashing]) + "\n"
    document = ask("annotate", profile("base", BASE, SELF), profile("head", head, SELF), *trees(write, BASE, head))
    costly = [line for line in lines_of(document) if line["base"]["total"] or line["head"]["total"]]
    assert len(costly) == 7 and all(costs(line["delta"]) == (0, 0) and not line["edited"] for line in costly)


def test_two_sides_show_the_causes(write):
    sides = write("base", exact(BASE, SELF)), write("head", exact(SLOWER, SLOWER_SELF))
    out = run("annotate", *sides, *trees(write, BASE, SLOWER)).out
    assert "src/app.c: hash (regressed, +1,500)\n" in out and "2 more functions" in out
    assert ["+", "12", "1,500", "+1,500", "+1,500", "sum", "=", "mix(sum);"] in [
        row.split() for row in out.splitlines()]
    assert "setup" not in out


def test_without_source_the_costs_still_show_and_that_is_said_once(profile, tmp_path):
    document = ask("annotate", profile("one", BASE, SELF), cwd=tmp_path)
    assert warning_codes(document) == ["missing-source"] and "src/app.c" in document["warnings"][0]["message"]
    assert {line["line"]: line["self"] for line in lines_of(document)}[number(BASE, "sum * 31")] == 4000
    assert {line["text"] for line in lines_of(document)} == {None}


def test_without_source_lines_that_may_have_moved_have_no_change(write, tmp_path):
    sides = write("base", exact(BASE, SELF)), write("head", exact(SLOWER, SLOWER_SELF))
    lines = lines_of(ask("annotate", *sides, "-f", "hash", cwd=tmp_path))
    assert len(lines) == 7 and {line["delta"]["self"] for line in lines} == {None}


def test_csv_has_the_lines_of_the_json(profile, write):
    options = profile("base", BASE, SELF), profile("head", SLOWER, SLOWER_SELF), *trees(write, BASE, SLOWER)
    rows = list(csv.DictReader(io.StringIO(run("annotate", "--csv", *options).out)))
    assert [(row["file"], row["text"], float(row["delta_total"])) for row in rows] == [
        ("src/app.c", line["text"], line["delta"]["total"]) for line in lines_of(ask("annotate", *options))]


@pytest.mark.parametrize("style", ["--markdown", "--color=never", "--csv"])
def test_source_stays_text(style, write, tmp_path):
    write("app.c", "```\n=cmd()\x1b[2J\u202e <b>@you</b>\n```\n")
    out = run("annotate", style, write("one", "f (app.c:2) 5\n"), cwd=tmp_path).out
    assert "\x1b" not in out and "\u202e" not in out and "\\x1b[2J\\u202e" in out
    fences = [line for line in out.splitlines() if line.strip().startswith("```")]
    assert fences == (["```diff", "```"] if style == "--markdown" else [])
    assert ("'=cmd()" in out) == (style == "--csv")


def test_what_has_no_lines_is_refused(write):
    assert "no files and lines" in refusal("annotate", write("plain", "main;f 5\n"))
    assert "--by" in refusal("annotate", "--by", "file", write("one", exact(BASE, SELF)))
    assert "cannot keep the lines" in refusal("annotate", "--focus", "hash", write("one", exact(BASE, SELF)))
