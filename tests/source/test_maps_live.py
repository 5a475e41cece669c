"""Bundles that esbuild makes and Node runs."""

import json
import shutil
import subprocess

import pytest
from tool import ask, row, run, warning_codes

pytestmark = pytest.mark.needs("node", "esbuild")

SPIN = """export function spin(milliseconds) {
  const until = Date.now() + milliseconds;
  while (Date.now() < until);
  return 0;
}
"""

FORMS = """import { spin } from "./spin.mjs";
function declared(amount) { return spin(amount); }
const arrow = (amount, unused) => spin(amount);
const bareArrow = amount => spin(amount);
const asyncArrow = async amount => spin(amount);
const expression = function (amount) { return "🔥é" + spin(amount); };
function* generator(amount) { yield spin(amount); }
class Shape {
  field = amount => spin(amount);
  constructor(amount) { spin(amount); }
  method(amount) { return this.#hidden(amount); }
  #hidden(amount) { return spin(amount); }
  get area() { return spin(20); }
}
function Old() {}
Old.prototype.draw = function (amount) { return spin(amount); };
const table = { "quoted-key": amount => spin(amount) };
for (const each of [declared, arrow, bareArrow, asyncArrow, expression, table["quoted-key"]]) each(20);
const shape = new Shape(20);
globalThis.results = [generator(20).next(), shape.field(20), shape.method(20), shape.area, new Old().draw(20)];
[20].map(item => spin(item));
"""

WORK = """{comment}export function checksum(rounds) {{
  let sum = 0;
  for (let index = 0; index < rounds * {factor}; index++) sum = (sum * 31 + index) % 1000003;
  return sum;
}}
"""
MAIN = """import { checksum } from "./work.mjs";
import { spin } from "./spin.mjs";
spin(50);
console.log(checksum(1e7));
"""


def call(*words, cwd):
    subprocess.run(words, cwd=cwd, check=True, capture_output=True)


def bundle(directory, *options):
    options = "--bundle", "--minify", "--charset=utf8", "--outfile=dist/bundle.js", *(options or ["--sourcemap"])
    call("esbuild", "src/main.mjs", *options, cwd=directory)


def profile(directory, script, name):
    call("node", "--cpu-prof", "--cpu-prof-interval=200", f"--cpu-prof-name={name}", script, cwd=directory)
    return directory / name


def functions_of_main(path):
    found = ask("top", "-n", "0", path)
    assert found["warnings"] == []
    return {(f["name"], f["line"]) for f in found["functions"] if (f["file"] or "").endswith("/src/main.mjs")}


@pytest.mark.parametrize("variant", ["linked", "inline", "map alone", "without content"])
def test_a_minified_bundle_reads_like_its_sources(write, tmp_path, variant):
    write("src/spin.mjs", SPIN)
    write("src/main.mjs", FORMS)
    options = {"inline": ["--sourcemap=inline"], "without content": ["--sourcemap", "--sources-content=false"]}
    bundle(tmp_path, *options.get(variant, []))
    minified = profile(tmp_path, "dist/bundle.js", "minified")
    if variant == "map alone":
        (tmp_path / "dist/bundle.js").unlink()
    expected = functions_of_main(profile(tmp_path, "src/main.mjs", "plain")) - {("(anonymous)", 1)}
    found = functions_of_main(minified)
    if variant == "without content":
        found = {("Old.draw" if name.endswith(".draw") else name, line) for name, line in found}
    # Whether the few instructions of these two are sampled is a matter of chance.
    unsure = {"Old", "<instance_members_initializer>"}
    assert {f for f in found if f[0] not in unsure} == {f for f in expected if f[0] not in unsure}
    assert len(expected) >= 14


def write_revision(write, factor):
    write("src/spin.mjs", SPIN)
    write("src/main.mjs", MAIN)
    write("src/work.mjs", WORK.format(factor=factor, comment="" if factor == 1 else "globalThis.slow = true;\n"))


def assert_names_the_slowdown(found):
    slowed = row(found, "checksum")
    assert (slowed["file"].endswith("/src/work.mjs"), slowed["line"]) == (True, 2)
    assert slowed["head"]["self"] > 2 * slowed["base"]["self"] > 0
    assert [code for code in warning_codes(found) if "source-map" in code] == []


def test_recordings_outlive_their_bundles(write, tmp_path):
    for side, factor in [("base", 1), ("head", 8)]:
        write_revision(write, factor)
        bundle(tmp_path)
        run("record", "-o", side, "-r", "2", "-w", "0", "--", "node", "dist/bundle.js", cwd=tmp_path)
    run("record", "--no-source-maps", "-o", "raw", "-r", "1", "-w", "0", "--", "node", "dist/bundle.js", cwd=tmp_path)
    shutil.rmtree(tmp_path / "dist")
    assert_names_the_slowdown(ask("diff", "base", "head", cwd=tmp_path))
    assert "uneven-source-maps" in warning_codes(ask("diff", "base", "raw", cwd=tmp_path))
    runs = json.loads((tmp_path / "base/profdiff.json").read_text())["runs"]
    assert runs[0]["mapped_scripts"] == [(tmp_path / "dist/bundle.js").as_uri()]


@pytest.mark.needs("git")
def test_run_maps_each_revision_with_its_own_build(write, tmp_path):
    call("git", "init", cwd=tmp_path)
    for factor in 1, 8:
        write_revision(write, factor)
        call("git", "add", "src", cwd=tmp_path)
        call("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Work", cwd=tmp_path)
    build = "esbuild src/main.mjs --bundle --minify --sourcemap --outfile=dist/bundle.js"
    options = "--git", "HEAD~..HEAD", "--build", build, "-r", "2", "-w", "0"
    assert_names_the_slowdown(ask("run", *options, "node dist/bundle.js", cwd=tmp_path))
