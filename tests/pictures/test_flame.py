"""The SVG as a document, which is all that a viewer without scripts has."""

import os
import pty
import subprocess
from collections import namedtuple
from xml.etree import ElementTree

import pytest
from pages import hue
from profiles import STEADY, callgrind, folded, write_runs
from tool import PROFDIFF, ask, refusal, row, run

SVG = "{http://www.w3.org/2000/svg}"
Box = namedtuple("Box", "name x y width hue fill tooltip label")

# Leaves 1000 pixels between the margins.
WIDTH = ("--width", 1032)
BASE = {"main;parse;hash": 200, "main;legacy": 100, "main;render": 200}
HEAD = {"main;parse;hash": 750, "main;audit": 50, "main;render": 200}


def draw(*args):
    return ElementTree.fromstring(run("flame", *WIDTH, *args).stdout)


def boxes(picture, graph):
    found = []
    for group in picture.findall(f".//{SVG}g[@id='{graph}']/{SVG}g"):
        rect, label, tooltip = group.find(f"{SVG}rect"), group.find(f"{SVG}text"), group[0].text.split("\n")
        place = [float(rect.get(name)) for name in ("x", "y", "width")]
        color = hue(bytes.fromhex(rect.get("fill")[1:]))
        words = None if label is None else "".join(label.itertext())
        found.append(Box(tooltip[0], *place, color, rect.get("fill"), tooltip[1:], words))
    return found


def by_name(picture, graph, field):
    return {box.name: getattr(box, field) for box in boxes(picture, graph)}


def heading(picture):
    """With the graphs' captions."""
    lines = picture.findall(f"{SVG}text") + picture.findall(f".//{SVG}text[@class='caption']")
    return " ".join("".join(line.itertext()) for line in lines)


@pytest.fixture
def pair(write):
    return write("base.folded", folded(BASE)), write("head.folded", folded(HEAD))


def test_one_profile_has_boxes_by_name_and_as_wide_as_their_totals(pair):
    picture = draw(pair[1])
    assert [(box.name, box.x - 16, box.width) for box in boxes(picture, "profile")] == [
        ("all", 0, 1000), ("main", 0, 1000), ("audit", 0, 50), ("parse", 50, 750), ("hash", 50, 750),
        ("render", 800, 200),
    ]
    assert by_name(picture, "profile", "tooltip")["hash"] == ["total 750 (75.0%)", "self 750"]


def test_three_graphs_share_a_scale_and_show_deleted_code(pair):
    picture = draw(*pair)
    assert by_name(picture, "base", "width") == dict(all=500, main=500, legacy=100, parse=200, hash=200, render=200)
    assert by_name(picture, "head", "width") == dict(all=1000, main=1000, audit=50, parse=750, hash=750, render=200)
    assert by_name(picture, "gain", "width") == dict(all=600, main=600, audit=50, parse=550, hash=550)
    assert by_name(picture, "loss", "width") == dict(all=100, main=100, legacy=100)
    assert boxes(picture, "loss")[0].x > 16 + 600


def test_colour_follows_total_cost_so_the_guilty_caller_has_it(pair):
    picture = draw(*pair)
    assert by_name(picture, "base", "hue") == dict(
        all="orange", main="orange", legacy="blue", parse="orange", hash="orange", render="grey"
    )
    assert by_name(picture, "head", "tooltip")["parse"][0] == "total 200 → 750 (+550, +275%)"
    legend = {"".join(swatch.itertext()): swatch[0].get("fill") for swatch in picture.find(f"{SVG}g[@class='legend']")}
    fills = by_name(picture, "head", "fill")
    assert (fills["hash"], fills["audit"], fills["render"]) == (legend["+10%"], legend["+3%"], legend["alike"])
    assert "cannot tell change from noise" in heading(picture)


@pytest.mark.parametrize("view, graphs", [("base", ["base"]), ("head", ["head"]), ("delta", ["gain", "loss"])])
def test_one_view_fills_the_width(pair, view, graphs):
    picture = draw("--view", view, *pair)
    assert [graph.get("id") for graph in picture.findall(f".//{SVG}g[@class='graph']")] == graphs
    last = boxes(picture, graphs[-1])[0]
    assert last.x + last.width == pytest.approx(1016)


def test_changes_that_outweigh_both_sides_still_fit(write):
    picture = draw(write("a", "old 10\n"), write("b", "new;deeper 8\nother 5\n"))
    last = boxes(picture, "loss")[0]
    assert last.x + last.width == pytest.approx(1016)
    assert boxes(picture, "base")[0].width == last.width


def test_equal_profiles_have_no_graph_of_changes(pair):
    picture = draw("--view", "delta", pair[0], pair[0])
    assert boxes(picture, "gain") == boxes(picture, "loss") == []
    assert "every stack costs the same" in heading(picture)


def test_noise_stays_grey(write):
    base = write_runs(write, "base", {**STEADY, "main;parse;hash": 1000, "main;legacy": 800})
    head = write_runs(write, "head", {**STEADY, "main;parse;hash": 3000, "main;legacy": 400})
    picture, document = draw(base, head), ask("diff", base, head)
    hues = by_name(picture, "head", "hue")
    assert {name: color for name, color in hues.items() if color != "grey"} == dict(
        all="orange", main="orange", parse="orange", hash="orange", legacy="blue"
    )
    assert any(row(document, name)["delta"]["total"] for name in hues if hues[name] == "grey")
    for box in boxes(picture, "head")[1:]:
        assert box.tooltip[-1] == f"verdict: {row(document, box.name)['total_verdict']}"
    assert "Regressed: hash +" in heading(picture) and "Improved: legacy -" in heading(picture)


def test_the_heading_names_the_largest_causes_and_not_the_library_that_they_call(write):
    def side(name, factor):
        return write(name, folded({**STEADY, **{f"main;user_{n};malloc": factor * n for n in range(1, 6)}}))

    words = heading(draw("--kind", "exact", side("base", 100), side("head", 200)))
    assert "Regressed: user_5 +500, user_4 +400, user_3 +300 and 2 more" in words
    assert "malloc" not in words


def test_a_faster_machine_neither_hides_a_regression_nor_fills_the_graph_of_changes(write):
    base = write_runs(write, "base", {**STEADY, "main;hash": 1000}, jitter=0.001)
    head = write_runs(write, "head", {**STEADY, "main;hash": 1500}, speed=0.5, jitter=0.001)
    picture = draw(base, head)
    assert by_name(picture, "head", "hue")["hash"] == "orange"
    gains, losses = by_name(picture, "gain", "width"), by_name(picture, "loss", "width")
    assert gains["hash"] == pytest.approx(1000 * 500 / (sum(STEADY.values()) + 1000), rel=0.03)
    assert losses["all"] < gains["hash"] / 10
    assert "Net change" in heading(picture)


def test_a_rise_elsewhere_does_not_colour_a_box_that_fell(write):
    base = write_runs(write, "base", {**STEADY, "main;a;hash": 1000, "main;b;hash": 1000})
    head = write_runs(write, "head", {**STEADY, "main;a;hash": 4000, "main;b;hash": 950})
    assert [box.hue for box in boxes(draw(base, head), "head") if box.name == "hash"] == ["orange", "grey"]


def test_boxes_say_new_gone_and_renamed(write, runs):
    sides = write("a", "main;legacy 900\nmain;idle 100\n"), write("b", "main;idle 100\nmain;idle;audit 900\n")
    assert by_name(draw(*sides), "base", "label")["legacy"] == "legacy gone 900 (-900)"
    assert by_name(draw(*sides), "head", "label")["audit"] == "audit new 900 (+900)"
    (renamed,) = [box for box in boxes(draw(*runs), "head") if box.name == "renamed"]
    assert (renamed.hue, renamed.tooltip[-2:]) == ("green", ["renamed", "verdict: moved"])


def test_inverted_puts_the_root_on_top(pair):
    upright, inverted = (by_name(draw(*flag, pair[0]), "profile", "y") for flag in ([], ["--inverted"]))
    assert upright["all"] > upright["main"] > upright["hash"]
    assert inverted["all"] < inverted["main"] < inverted["hash"]


def test_reverse_merges_stacks_at_their_leaves(write):
    picture = draw("--reverse", write("a", "main;a;hash 30\nmain;b;hash 50\nhash 10\nmain 10\n"))
    assert [(box.name, box.width) for box in boxes(picture, "profile")] == [
        ("all", 1000), ("hash", 900), ("a", 300), ("main", 300), ("b", 500), ("main", 500), ("main", 100)
    ]


def test_reversed_callers_take_the_colour_of_the_self_cost_that_they_lead_to(write):
    base = write_runs(write, "base", {**STEADY, "main;hash": 1000})
    head = write_runs(write, "head", {**STEADY, "main;hash": 3000})
    colors = [box.hue for box in boxes(draw("--reverse", base, head), "head") if box.name == "main"]
    assert colors == ["orange"] + ["grey"] * len(STEADY)


@pytest.mark.parametrize("least, has_thin", [("0", True), ("5", True), ("5.1", False), ("0.4%", True), ("1%", False)])
def test_minwidth_leaves_out_a_branch_but_not_its_room(write, least, has_thin):
    places = by_name(draw("--minwidth", least, write("a", "a;under 5\nb 995\n")), "profile", "x")
    assert places == {"all": 16, "b": 21, **({"a": 16, "under": 16} if has_thin else {})}


def test_labels_have_real_units_and_fit_their_boxes(write):
    stacks = {"wide": 690, "shop::search::Pool::run": 100, "com.shop.Pool.get": 100}
    stacks |= {"a_very_long_name": 50, "漢字漢字漢字": 50, "tiny": 10}
    labels = by_name(draw("--time", "2s", write("a", folded(stacks))), "profile", "label")
    assert labels == {
        "all": "all 2.00 s", "wide": "wide 1.38 s", "shop::search::Pool::run": "run 0.200 s",
        "a_very_long_name": "a_ver…", "漢字漢字漢字": "漢字…", "tiny": None, "com.shop.Pool.get": "get 0.200 s",
    }


def test_negative_costs_take_room_by_their_magnitude(write):
    picture = draw(write("a", "main;alloc 300\nmain;free -100\n"))
    assert by_name(picture, "profile", "width") == dict(all=1000, main=1000, alloc=750, free=250)
    assert by_name(picture, "profile", "label")["main"] == "main 200"
    assert "negative" in heading(picture)


def test_a_call_graph_with_heavy_sharing_is_a_bounded_estimate(write):
    """Each of 40 layers has two functions that call both of the next: 2^40 paths."""
    layers = [[f"f{depth}a", f"f{depth}b"] for depth in range(40)]
    calls = {(a, b): (1, 50 * (39 - i)) for i in range(39) for a in layers[i] for b in layers[i + 1]}
    path = write("a", callgrind({name: 100 for layer in layers for name in layer}, calls))
    picture = draw(path)
    assert by_name(picture, "profile", "label")["all"] == "all 8,000"
    assert "An estimate" in heading(picture)
    assert len(run("report", path).stdout) < 1_000_000


def test_names_and_title_stay_text(write):
    path = write("a", b"</script><b>&lt]]>\"';bad\xff\x01 1\n")
    picture = draw("--title", "<i>&]]>", path)
    assert list(by_name(picture, "profile", "x")) == ["all", "</script><b>&lt]]>\"'", "bad\ufffd\\x01"]
    assert picture.find(f"{SVG}title").text == "<i>&]]>"


def test_the_title_names_inputs_without_their_directories(pair):
    assert draw("{", *pair, "}", pair[1]).find(f"{SVG}title").text == "base.folded and 1 more → head.folded"


def test_a_very_deep_stack(write):
    path = write("a", ";".join(f"f{depth % 50}" for depth in range(100_000)) + " 1\n")
    assert run("flame", path).stdout.count(b"data-nodes=") == 100_001


@pytest.mark.parametrize("command", ["flame", "report"])
def test_any_number_of_jobs_gives_the_same_bytes(write, command):
    sides = write_runs(write, "base", BASE), write_runs(write, "head", HEAD)
    assert run(command, "-j", 1, *sides).stdout == run(command, "-j", 4, *sides).stdout


@pytest.mark.parametrize(
    "option, value",
    [("--width", 10), ("--width", 10**12), ("--minwidth", "-1"), ("--minwidth", "x"), ("--view", "base")],
)
def test_wrong_options_leave_the_old_file(write, pair, option, value):
    old = write("old.svg", "old")
    assert option in refusal("flame", option, value, pair[0], "-o", old)
    assert old.read_text() == "old"


@pytest.mark.parametrize("command", ["flame", "report"])
def test_a_terminal_gets_advice_and_no_picture(pair, command):
    ours, theirs = pty.openpty()
    done = subprocess.run([PROFDIFF, command, pair[0]], stdout=theirs, stderr=subprocess.PIPE, timeout=60)
    os.close(ours)
    os.close(theirs)
    assert done.returncode == 2 and b"-o " in done.stderr
