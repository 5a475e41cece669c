"""What is written in both C and JavaScript gives the same, expected results. tests/unit checks the figures in C."""

import json
import subprocess
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import pytest
from tool import run

HERE = Path(__file__).parent
LABELS, NEW_LABELS = tomllib.loads((HERE / "labels.toml").read_text(encoding="utf-8")).values()


def printed_by(script):
    """The JSON that a module prints in Node, bundled as the build does it."""
    bundle = ["esbuild", "--bundle", "--loader:.inc=text"]
    bundled = subprocess.check_output(bundle, input=script.encode(), cwd=HERE)
    return json.loads(subprocess.check_output(["node"], input=bundled))


@pytest.mark.needs("node", "esbuild")
def test_figures_in_javascript():
    results = printed_by("import './figures.js';")
    assert len(results) == (HERE / "figures.inc").read_text().count(");\n")
    assert [result for result in results if result["actual"] != result["expected"]] == []


@pytest.mark.needs("node", "esbuild")
def test_labels_in_javascript():
    labels = printed_by(f"""
        import {{fitLabel, hasRoomForLabel}} from '../../web/shared/labels.js';
        const fit = (tag) => ([name, width]) =>
            hasRoomForLabel(width) ? fitLabel({{name, tag, figure: tag ? '' : String(width)}}, width) : {{}};
        const [plain, fresh] = {json.dumps([LABELS, NEW_LABELS])};
        console.log(JSON.stringify([...plain.map(fit('')), ...fresh.map(fit('new'))]));
    """)
    assert [" ".join(filter(None, label.values())) for label in labels] == [text for _, _, text in LABELS + NEW_LABELS]


def boxes(stacks, *options):
    """{name: (width, label)} in the flame graph."""
    picture = ElementTree.fromstring(run("flame", *options, "-", stdin=stacks.encode()).stdout)
    return {
        box.findtext("{*}title").split("\n")[0]: (
            float(box.find("{*}rect").get("width")),
            "".join(part for text in box.findall("{*}text") for part in text.itertext()),
        )
        for box in picture.findall(".//{*}g[@data-nodes]")
    }


@pytest.mark.parametrize("name, width, expected", LABELS)
def test_labels_in_the_svg(name, width, expected):
    whole, _ = boxes("main 1\n")["all"]
    assert boxes(f"main;{name} {width}\nmain;rest {whole - width}\n")[name] == (width, expected)


@pytest.mark.parametrize("name, width, expected", NEW_LABELS)
def test_labels_of_new_functions_in_the_svg(write, name, width, expected):
    whole, _ = boxes("main 1\n")["all"]
    rest = f"main;rest {whole - width}\n"
    found = boxes(f"main;{name} {width}\n{rest}", "--view", "head", write("base", rest))
    assert found[name] == (width, expected)
