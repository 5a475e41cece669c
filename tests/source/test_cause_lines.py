"""What the source adds to causes: the line, whether it was edited, and who is to blame where samples cannot tell."""

import os

import pytest

from edited_programs import BASE, CALLS, LICENCE, SELF, exact, number, sampled, trees
from profiles import causes
from tool import ask, run, warning_codes

pytestmark = pytest.mark.needs("git")

IN_HASH = ("sum = sum * 31 + *key;", "for (; *key; key++)", "return sum;")
DOUBLED = {text: cost * (2 if text in IN_HASH else 1) for text, cost in SELF.items()}

SLOWER_CALLEE = LICENCE + BASE.replace("long sum = 0;", "volatile long sum = 0;")
CALLS_TWICE = LICENCE + BASE.replace("    long slot = hash", "    for (int i = 0; i < 2; i++)\n    long slot = hash")


def compare(write, head, selves=DOUBLED, *options):
    sides = sampled(write, "base", BASE, SELF), sampled(write, "head", head, selves)
    return sides + trees(write, BASE, head) + options


def place(cause):
    return cause["source"]["file"], cause["source"]["line"], cause["source"]["edited"]


def test_without_source_the_callee_is_named_and_has_no_line(write):
    document = ask("diff", *compare(write, CALLS_TWICE)[:2])
    assert causes(document) == [("regressed", "hash")] and document["causes"][0]["source"] is None


def test_an_edited_callee_is_the_cause(write):
    (cause,) = ask("diff", *compare(write, SLOWER_CALLEE))["causes"]
    assert (cause["name"], *place(cause)) == ("hash", "src/app.c", number(SLOWER_CALLEE, "sum * 31"), True)
    assert [(line["side"], line["text"].strip(), line["edited"]) for line in cause["source"]["lines"]] == [
        ("base", "long sum = 0;", True), ("head", "volatile long sum = 0;", True), ("head", IN_HASH[0], False)]


def test_an_edited_caller_is_the_cause_of_the_same_profile(write):
    (cause,) = ask("diff", *compare(write, CALLS_TWICE))["causes"]
    assert (cause["name"], *place(cause)) == ("lookup", "src/app.c", number(CALLS_TWICE, CALLS["hash"]), True)
    assert cause["summary"] == "in its calls of hash" and cause["estimate"] == pytest.approx(6100, rel=0.05)


def test_a_callee_that_grew_for_one_caller_only_is_the_cause_if_it_was_edited(write):
    def side(name, source, cost):
        frames = {"f": f"hash (app.c:{number(source, 'sum * 31')})", "a": f"lookup (app.c:{number(source, '= hash')})"}
        folder = sampled(write, name, source, {"setup(count);": 3000, "return table": 900}, path="app.c")
        for path in folder.iterdir():
            path.write_text(path.read_text() + f"{frames['a']};{frames['f']} {cost}\nother;{frames['f']} 5000\n")
        return folder

    sides = side("base", BASE, 2000), side("head", SLOWER_CALLEE, 4000)
    assert causes(ask("diff", *sides)) == [("regressed", "lookup")]
    assert causes(ask("diff", *sides, *trees(write, BASE, SLOWER_CALLEE))) == [("regressed", "hash")]


def test_an_edit_further_up_takes_no_blame_if_the_cost_between_stayed_level(write):
    head = BASE.replace("    setup(count);", "    setup(count); // first")
    heavy = {"return table[slot % SIZE];": 30000}
    sides = sampled(write, "base", BASE, {**SELF, **heavy}), sampled(write, "head", head, {**DOUBLED, **heavy})
    (cause,) = ask("diff", *sides, *trees(write, BASE, head))["causes"]
    assert (cause["name"], cause["source"]["edited"], cause["source"]["path_edited"]) == ("hash", False, True)
    assert cause["source"]["note"] == "the nearest edit on its path is in main"


@pytest.mark.parametrize("old, new, blamed", [
    ("hash(key);", "hash(padded(key));", "lookup"),
    ("    return table", "    /* a remark */\n    return table", "hash"),
])
def test_where_calls_are_level_only_an_edit_of_the_call_takes_the_blame(old, new, blamed, write):
    head = BASE.replace(old, new)
    selves = {text.replace(old, new): cost for text, cost in DOUBLED.items()}
    sides = write("base", exact(BASE, SELF)), write("head", exact(head, selves))
    assert causes(ask("diff", *sides, *trees(write, BASE, head))) == [("regressed", blamed)]


def test_when_nothing_on_the_path_was_edited_that_is_said(write):
    head = LICENCE + BASE + "\nvoid added(void)\n{\n}\n"
    options = compare(write, head)
    (cause,) = ask("diff", *options)["causes"]
    assert (cause["name"], cause["source"]["edited"], cause["source"]["path_edited"]) == ("hash", False, False)
    out = run("diff", *options).out
    assert "hash  (app.c:11, not edited)" in out and "nothing on its path was edited: look at its inputs" in out


def test_a_rewritten_line_that_costs_the_same_is_not_named(write):
    head = BASE.replace("* 31", "* 33").replace("    return sum;", "    sum = mix(sum);\n    return sum;")
    selves = {**{text.replace("* 31", "* 33"): cost for text, cost in SELF.items()}, "mix(sum)": 1500}
    (cause,) = ask("diff", *compare(write, head, selves))["causes"]
    assert place(cause) == ("src/app.c", number(head, "mix(sum)"), True)


def test_an_improvement_by_removal_names_the_bases_line(write):
    head = BASE.replace("    setup(count);\n", "")
    selves = {text: cost for text, cost in SELF.items() if "setup" not in text}
    options = compare(write, head, selves)
    (cause,) = ask("diff", *options)["causes"]
    assert (*place(cause), cause["source"]["side"]) == ("src/app.c", number(BASE, "setup"), True, "base")
    assert "(app.c:19 in the base, edited)" in run("diff", *options).out


def test_the_comment_quotes_the_guilty_lines_as_text(write):
    head = BASE.replace("    return sum;", "    sum = mix(sum); /* ``` @you \x1b[2J */\n    return sum;")
    out = run("check", "--markdown", *compare(write, head, {**SELF, "mix(sum)": 3000}), status=1).out
    assert "`hash`  (`app.c:8`, edited)" in out
    assert "\n```diff\n+ 8  sum = mix(sum); /* ``` @you \\x1b[2J */\n```\n" in out


def test_one_directory_for_both_sides_is_not_believed_against_the_profiles(write):
    options = compare(write, SLOWER_CALLEE)
    document = ask("diff", *options[:2], "--source", options[-1])
    assert warning_codes(document) == ["stale-source"] and "--base-source" in document["warnings"][0]["message"]
    assert place(document["causes"][0]) == ("src/app.c", number(SLOWER_CALLEE, "sum * 31"), None)


def test_nor_if_it_was_edited_between_the_recordings(write):
    options = compare(write, BASE.replace("long sum = 0;", "volatile long sum = 0;"))
    assert place(ask("diff", *options[:2], "--source", options[-1])["causes"][0])[2] is False
    os.utime(options[0] / "0.folded", (1e9, 1e9))
    assert place(ask("diff", *options[:2], "--source", options[-1])["causes"][0])[2] is None


PYTHON = """\
LIMIT = 5

class Cart:
    @cached
    def total(self,
              rate):
        # the sum
        if self.items:
            work(rate)
        else:
            rest()

    def other(self):
        pass
"""

GNU_C = """\
namespace shop {
static int
total (int rate)
{
#if FAST
  work (rate);
#endif
done:
  rest ();
}

int
other (void)
{
  pass ();
}
}
"""


@pytest.mark.parametrize("source", [PYTHON, GNU_C], ids=["python", "c"])
@pytest.mark.parametrize("word, is_inside", [("rest", True), ("rate)", True), ("pass", False), ("other", False)])
def test_a_functions_text_is_found_by_its_indentation(source, word, is_inside, write):
    head = source.replace(word, "new_" + word, 1)
    sides = [write(f"{cost}", f"events: Ir\nfl=app.c\nfn=total\n{number(source, 'work')} {cost}\n") for cost in (5, 9)]
    assert ask("diff", *sides, *trees(write, source, head))["causes"][0]["source"]["edited"] is is_inside


def test_a_recursive_call_is_not_the_line(write):
    source = "void walk(struct node *node)\n{\n    check(node);\n    walk(node->next);\n}\n"

    def side(name, cost):
        stacks = {"walk (app.c:3);strlen (/usr/lib/string.c:9)": cost // 10,
                  "walk (app.c:4);walk (app.c:3);strlen (/usr/lib/string.c:9)": cost, "other": 5000}
        return write(name, "".join(f"{stack} {count}\n" for stack, count in stacks.items()))

    options = "--kind", "exact", "--own", "walk", *trees(write, source, source, ("app.c", "app.c"))
    (cause,) = ask("diff", *options, side("base", 1000), side("head", 3000))["causes"]
    assert (cause["name"], *place(cause)) == ("walk", "app.c", 3, False)


@pytest.mark.parametrize("name, head, body", [
    ("app.py", "def load(rows):", '    query = """\nSELECT *\nFROM "t" -- \'\n"""'),
    ("app.py", "def load(rows):", "    mark = '\"\"\"'  # '''\n    query = '''\nSELECT *\n'''"),
    ("app.js", "function load(rows) {", "    const tick = '`', page = `\n<html>\n`;"),
])
def test_an_unindented_string_does_not_end_a_function(name, head, body, write):
    base = f"{head}\n{body}\n    work(rows)\n"
    line = number(base, head)
    sides = [write(side, f"load ({name}:{line}) {cost}\nother 5000\n") for side, cost in (("a", 1000), ("b", 3000))]
    options = trees(write, base, base.replace("work(rows)", "work(rows * 3)"), (name, name))
    assert ask("diff", "--kind", "exact", *options, *sides)["causes"][0]["source"]["edited"] is True
