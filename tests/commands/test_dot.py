"""convert --to dot and diff --dot, as Graphviz lays them out."""

import json
import subprocess

import pytest

from tool import refusal, run

pytestmark = pytest.mark.needs("dot")

GREY_FILL, GREY_LINE, ORANGE_LINE, BLUE_LINE = "#e6e6e6", "#8c8c8c", "#c85200", "#0064a8"


def drawn_lines(thing):
    return [step["text"].strip() for step in thing.get("_ldraw_", []) if step["op"] == "T"]


class Picture:
    """`boxes` by name and `arrows` by (caller, callee), each with the `lines` of text that Graphviz draws."""

    def __init__(self, *args):
        done = subprocess.run(["dot", "-Tjson"], input=run(*args).stdout, capture_output=True, check=True)
        assert done.stderr == b""
        graph = json.loads(done.stdout)
        nodes = [{**node, "lines": drawn_lines(node)} for node in graph["objects"]]
        self.title = "\n".join(drawn_lines(graph))
        self.boxes = {node["lines"][0]: node for node in nodes}
        self.texts = [node["lines"] for node in nodes]
        self.arrows = {
            (nodes[edge["tail"]]["lines"][0], nodes[edge["head"]]["lines"][0]): {**edge, "lines": drawn_lines(edge)}
            for edge in graph.get("edges", [])
        }

    def hue(self, name):
        fill = self.boxes[name]["fillcolor"]
        return "grey" if fill == GREY_FILL else "orange" if fill[1:3] > fill[5:7] else "blue"


def test_boxes_and_arrows_carry_costs(write):
    picture = Picture("convert", "--to", "dot", write("in", "main 10\nmain;a;hash 30\nmain;hash 60\n"))
    assert picture.boxes["main"]["lines"] == ["main", "self 10 (10.0%)", "total 100 (100.0%)"]
    assert picture.boxes["hash"]["lines"] == ["hash", "self 90 (90.0%)"]
    labels = {ends: arrow["lines"] for ends, arrow in picture.arrows.items()}
    assert labels == {("main", "a"): ["30"], ("a", "hash"): ["30"], ("main", "hash"): ["60"]}


def test_a_graph_shows_its_calls(write):
    source = write("in", "events: Ir\nfn=main\n1 5\ncfn=f\ncalls=12 1\n1 95\nfn=f\n1 95\n")
    assert Picture("convert", "--to", "dot", source).arrows["main", "f"]["lines"] == ["95", "12×"]


def test_pruning_keeps_the_hot_leaf_and_joins_it_to_its_root(write):
    chain = ";".join(f"step{i:02}" for i in range(50))
    source = write("in", f"main;{chain};work 1000\nmain;tiny 1\n")
    picture = Picture("convert", "--to", "dot", "--limit", 3, source)
    assert set(picture.boxes) == {"main", "step00", "work"}
    assert picture.arrows["step00", "work"]["style"] == "dashed"
    assert "50 more functions" in picture.title
    assert len(Picture("convert", "--to", "dot", source).boxes) == 30
    everything = Picture("convert", "--to", "dot", "--limit", 0, source)
    assert (len(everything.boxes), len(everything.arrows)) == (53, 52)


def test_tiny_functions_need_a_limit(write):
    source = write("in", "main;work 1000\nmain;tiny 1\n")
    assert set(Picture("convert", "--to", "dot", source).boxes) == {"main", "work"}
    assert "tiny" in Picture("convert", "--to", "dot", "--limit", 10, source).boxes


def test_a_dense_graph_loses_its_lighter_arrows(write):
    source = write("in", "".join(f"f{a};f{b} {a + b + 1}\n" for a in range(10) for b in range(10) if a != b))
    picture = Picture("convert", "--to", "dot", "--limit", 10, source)
    assert (len(picture.arrows), "75 lighter arrows" in picture.title) == (15, True)
    assert {callee for _, callee in picture.arrows} == set(picture.boxes)


def test_names_are_drawn_as_they_are(write):
    names = ['a"b', "back\\", "\\N\\l", "&lt", "<b>{x|y}</b>", "größe", '"] -> ["']
    source = write("in", "".join(f"{name} 1\n" for name in names).encode() + b"\x1b[2J\xff 1\n")
    assert set(Picture("convert", "--to", "dot", source).boxes) == {*names, "\\x1b[2J\ufffd"}


def test_namesakes_show_their_files(write):
    picture = Picture("convert", "--to", "dot", write("in", "init (a.py:1) 3\ninit (b.py:1) 1\n"))
    assert [lines[:2] for lines in picture.texts] == [["init", "a.py"], ["init", "b.py"]]


def test_one_run_a_side_colours_raw_changes(write):
    base = write("base", "main;up 100\nmain;down 100\nmain;same 100\nmain;gone 7\n")
    head = write("head", "main;up 150\nmain;down 80\nmain;same 100\n")
    picture = Picture("diff", "--dot", base, head)
    assert [picture.hue(name) for name in ("up", "down", "same")] == ["orange", "blue", "grey"]
    assert picture.boxes["gone"]["lines"] == ["gone", "removed", "self 0 (-7)"]
    assert (picture.arrows["main", "up"]["lines"], picture.arrows["main", "down"]["color"]) == (["+50"], BLUE_LINE)
    assert "cannot tell change from noise" in picture.title


@pytest.fixture
def sides(write):
    """Five runs a side. slow doubles and fast halves; the mean of noisy moves by far less than its runs do."""
    for number, swing in enumerate([-1500, 1500, 0, -1000, 1000]):
        steady = "".join(f"main;steady{i} {5000 + 100 * i + (number * 7 + i) % 5}\n" for i in range(12))
        for side, slow, fast, noisy in (("base", 2000, 2000, 3000), ("head", 4000, 1000, 3200)):
            text = f"main;load;slow {slow + number}\nmain;fast {fast + number}\nmain;noisy {noisy + swing}\n"
            folder = write(f"{side}/{number}", text + steady).parent
    return folder.parent / "base", folder.parent / "head"


def test_with_verdicts_noise_is_grey(sides):
    picture = Picture("diff", "--dot", *sides)
    assert [picture.hue(name) for name in ("slow", "fast", "noisy", "load")] == ["orange", "blue", "grey", "grey"]
    assert picture.boxes["slow"]["lines"] == ["slow", "regressed", "self 4,002 (+2,000)"]
    assert picture.boxes["noisy"]["lines"] == ["noisy", "self 3,200 (+200)"]
    assert (picture.boxes["load"]["color"], picture.arrows["main", "load"]["color"]) == (ORANGE_LINE, ORANGE_LINE)
    assert picture.arrows["main", "noisy"]["color"] == GREY_LINE


def test_verdicts_come_before_larger_functions(sides):
    assert set(Picture("diff", "--dot", "--limit", 2, *sides).boxes) == {"slow", "fast"}


def test_function_draws_its_neighbours(sides):
    assert set(Picture("diff", "--dot", "--function", "^load$", *sides).boxes) == {"main", "load", "slow"}
    assert "matches nothing" in refusal("diff", "--dot", "--function", "absent", *sides)


def test_dot_excludes_other_styles(sides):
    assert "--json and --dot exclude each other" in refusal("diff", "--dot", "--json", *sides)
