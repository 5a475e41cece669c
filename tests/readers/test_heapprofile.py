"""small.heapprofile is worked out by reasoning; the mailer's figures are those of Chrome DevTools' model."""

import json
import subprocess

import pytest
from tool import FIXTURES, ask, figures, refusal, row, run, warning_codes

SMALL = (FIXTURES / "heapprofile" / "small.heapprofile").read_text()
FIGURES = {"(anonymous)": (100, 1000), "load": (600, 900), "push": (300, 300)}


def test_sizes_come_from_the_nodes():
    top = ask("top", "-", stdin=SMALL.encode())
    assert (top["metric"], top["unit"], top["kind"], top["warnings"]) == ("bytes", "bytes", "sampled", [])
    assert (figures(top), row(top, "load")["line"]) == (FIGURES, 5)


def test_a_recording():
    top = ask("top", FIXTURES / "heapprofile" / "mailer.heapprofile.gz")
    assert (top["total"], row(top, "renderBodies")["self"]) == (38688584, 8712416)


def test_the_protocols_answer_and_a_profile_without_samples():
    wrapped = {"profile": {"head": json.loads(SMALL)["head"]}}
    assert figures(ask("top", "-", stdin=json.dumps(wrapped).encode())) == FIGURES


@pytest.mark.parametrize("is_script_collected", [False, True])
def test_the_cause_is_the_caller_of_a_built_in(write, is_script_collected):
    text = SMALL
    if is_script_collected:
        place = '"url": "file:///srv/shop.js", "lineNumber": 4, "columnNumber": 13'
        text = text.replace(place, '"url": "", "lineNumber": -1, "columnNumber": -1')
    grown = text.replace('"selfSize": 300', '"selfSize": 3000')
    diff = ask("diff", "--kind", "exact", write("base", text), write("head", grown))
    assert [cause["name"] for cause in diff["causes"]] == ["load"]


def test_causes_come_with_a_caution_about_inlining(write):
    base, head = write("base", SMALL), write("head", SMALL.replace('"selfSize": 300', '"selfSize": 3000'))
    assert b"--no-turbo-inlining" in run("diff", "--kind", "exact", base, head).stdout
    assert b"--no-turbo-inlining" not in run("diff", "--kind", "exact", base, base).stdout


def test_a_source_map_gives_the_original_file(write):
    write("shop.js", "\n\n\n\nfunction load() {}\n//# sourceMappingURL=shop.js.map\n")
    write("shop.js.map", json.dumps({"version": 3, "sources": ["rows.ts"], "names": [], "mappings": ";;;;AASA"}))
    path = write("shop.heapprofile", SMALL)
    path.write_text(SMALL.replace("/srv", str(path.parent)))
    load = row(ask("top", path), "load")
    assert (load["file"].endswith("rows.ts"), load["line"], load["self"]) == (True, 10, 600)


@pytest.mark.parametrize(
    "old, new, message",
    [
        ('"selfSize": 600', '"selfSize": -1', "the node with the id 3: expected a selfSize"),
        ('"selfSize": 600, "id": 3,', "", "node 2, counting from 'head': expected a selfSize"),
        ('"functionName": "push"', '"name": "push"', "the node with the id 4: expected a functionName"),
        ('"children": []', '"children": 3', "the node with the id 4: expected a list of children"),
        ('"ordinal": 4}]}', "", "line 10"),
    ],
)
def test_faults_are_named_with_their_place(old, new, message):
    assert message in refusal("top", "-", stdin=SMALL.replace(old, new).encode())


@pytest.mark.needs("node")
@pytest.mark.parametrize("depth, codes", [(100, []), (300, ["broken-stacks"])])
def test_stacks_that_v8_cut_get_a_warning(write, tmp_path, depth, codes):
    source = f"""globalThis.kept = [];
    function descend(n) {{ return n ? descend(n - 1) + 1 : kept.push(new Array(5000).fill(n)); }}
    for (let i = 0; i < 300; i++) descend({depth});"""
    subprocess.run(["node", "--heap-prof", "--heap-prof-name=deep", write("app.js", source)], cwd=tmp_path, check=True)
    assert warning_codes(ask("top", tmp_path / "deep")) == codes


@pytest.mark.needs("node")
def test_live_runs_give_a_verdict(write, tmp_path):
    source = """globalThis.kept = [];
    function load(rows) { for (let i = 0; i < rows; i++) kept.push(new Array(1000).fill(i)); }
    function render() { for (let i = 0; i < 1000; i++) kept.push(new Array(1000).fill(i)); }
    globalThis.alive = [load, render];
    load(process.env.ROWS); render();"""
    for side, rows in [("base", "500"), ("head", "1500")] * 3:
        options = ["--heap-prof", "--heap-prof-interval=16384", f"--heap-prof-dir={tmp_path / side}"]
        subprocess.run(["env", f"ROWS={rows}", "node", *options, write("app.js", source)], check=True)
    cause = ask("diff", tmp_path / "base", tmp_path / "head")["causes"][0]
    assert (cause["name"], cause["verdict"]) == ("load", "regressed")
    assert cause["estimate"] == pytest.approx(1000 * 8000, rel=0.15)
