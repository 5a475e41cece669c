"""`--by line` between two sides, whose lines have moved."""

import pytest

from edited_programs import BASE, LICENCE, SELF, exact, number, sampled, trees
from tool import ask, run, warning_codes

pytestmark = pytest.mark.needs("git")

SLOWER = LICENCE + BASE.replace("    for (;", "    sum = mix(sum);\n    for (;")
SLOWER_SELF = {**SELF, "mix(sum)": 1500}


@pytest.fixture(params=["sampled", "exact"])
def sides(request, write):
    def save(head, selves):
        if request.param == "exact":
            return write("base", exact(BASE, SELF)), write("head", exact(head, selves))
        return sampled(write, "base", BASE, SELF), sampled(write, "head", head, selves)

    return save


def judged(document):
    return [(row["verdict"], row["line"]) for row in document["functions"] if row["verdict"] != "no-evidence"]


def test_with_source_only_the_new_line_has_a_verdict(sides, write):
    document = ask("diff", "--by", "line", *sides(SLOWER, SLOWER_SELF), *trees(write, BASE, SLOWER))
    assert judged(document) == [("regressed", number(SLOWER, "mix"))] and not document["warnings"]
    assert [row["line"] for row in document["functions"] if row["presence"] != "both"] == [number(SLOWER, "mix")]


def test_a_rewritten_line_is_compared_with_what_it_was(sides, write):
    head = LICENCE + BASE.replace("* 31", "* 33")
    selves = {text.replace("* 31", "* 33"): cost for text, cost in SELF.items()}
    assert judged(ask("diff", "--by", "line", *sides(head, selves), *trees(write, BASE, head))) == []


def test_without_source_lines_that_may_have_moved_get_no_verdict(sides):
    document = ask("diff", "--by", "line", *sides(SLOWER, SLOWER_SELF))
    assert judged(document) == [] and document["causes"] == [] and warning_codes(document) == ["unpaired-lines"]
    assert "--git" in document["warnings"][0]["message"]


def test_nor_can_the_gate_pass_them(write):
    """The run as a whole stays level."""
    sides = write("base", exact(BASE, SELF)), write("head", exact(LICENCE + BASE, SELF))
    run("check", "--by", "line", *sides)
    options = ["check", "--by", "line", "-f", "hash", sides[0], write("head", exact(SLOWER, SLOWER_SELF))]
    assert "lines that cannot be paired without source rose by 1,500" in run(*options, status=3).out


@pytest.mark.parametrize("head", [BASE, LICENCE + BASE], ids=["in place", "moved as a whole"])
def test_without_source_a_function_whose_lines_kept_their_pattern_is_paired(head, sides):
    document = ask("diff", "--by", "line", *sides(head, {**SELF, "sum = sum * 31 + *key;": 6000}))
    assert judged(document) == [("regressed", number(head, "sum * 31"))]


def test_cost_that_slid_to_the_next_line_is_not_taken_for_a_change(write):
    def profile(name, costs):
        return write(name, "events: Ir\nfl=a.c\nfn=f\n" + "".join(f"{line} {cost}\n" for line, cost in costs.items()))

    sides = profile("base", {5: 500, 9: 5, 10: 300, 11: 5}), profile("head", {5: 500, 9: 5, 10: 5, 11: 300})
    assert judged(ask("diff", "--by", "line", *sides)) == []


def test_a_library_s_cost_goes_to_the_line_that_calls_it(write):
    def side(name, cost):
        stacks = {"main (app.c:3)": 5000, "main (app.c:4)": 900, "main (app.c:4);malloc (/usr/lib/malloc.c:70)": cost}
        return write(name, "".join(f"{stack} {count}\n" for stack, count in stacks.items()))

    document = ask("diff", "--by", "line", "--kind", "exact", side("base", 1000), side("head", 3000))
    assert [(cause["name"], cause["estimate"]) for cause in document["causes"]] == [("main", 2000)]
