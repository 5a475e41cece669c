"""stackprof's two containers and two shapes. The live tests have Ruby write the files and stackprof read them."""

import json
import re
import subprocess

import pytest
from tool import FIXTURES, ask, figures, refusal, row, warning_codes

SUPPORT = FIXTURES / "stackprof" / "support"
DUMP = (FIXTURES / "stackprof" / "stacks.dump").read_bytes()
live = pytest.mark.needs("ruby", "stackprof")

# main calls sum from lines 2 and 3, and sum has cost on lines 7 and 8.
FRAMES = {
    "10": {"name": "Cart#main", "file": "cart.rb", "line": 1, "total_samples": 5, "samples": 1, "edges": {"20": 4},
           "lines": {"2": [4, 1], "3": [1, 0]}},
    "20": {"name": "Cart#sum", "file": "cart.rb", "line": 6, "total_samples": 4, "samples": 4,
           "lines": {"7": [3, 3], "8": [1, 1]}},
}
RAW = [2, 10, 20, 3, 1, 10, 1, 2, 10, 20, 1]
RAW_LINES = [2, 2, 7, 3, 1, 2, 1, 2, 3, 8, 1]
COSTS = {"Cart#main": (1, 5), "Cart#sum": (4, 4)}


def profile(**changes):
    usual = {"version": 1.2, "mode": "cpu", "interval": 1000, "samples": 5, "frames": FRAMES}
    return json.dumps(usual | changes).encode()


def top(data, *options):
    return ask("top", "--limit", 0, *options, "-", stdin=data)


def by_line(data, field):
    return {line["line"]: line[field] for line in top(data, "--by", "line")["functions"] if line[field]}


@pytest.mark.parametrize("changes", [{}, {"raw": RAW}], ids=["graph", "stacks"])
def test_costs_and_lines(changes):
    document = top(profile(**changes))
    assert (document["format"], document["total"], figures(document)) == ("stackprof", 5, COSTS)
    assert by_line(profile(**changes), "self") == {7: 3, 8: 1, 2: 1}
    assert ask("tree", "-", stdin=profile(**changes))["estimated"] == (not changes)


def test_raw_lines_give_the_lines_of_calls():
    assert by_line(profile(raw=RAW, raw_lines=RAW_LINES), "total") == {2: 4, 3: 1, 7: 3, 8: 1}


@pytest.mark.parametrize("changes", [{}, {"raw": RAW}], ids=["graph", "stacks"])
def test_samples_without_frames_count_in_the_overall_total_only(changes):
    document = top(profile(samples=7, **changes))
    assert (document["total"], figures(document), warning_codes(document)) == (7, COSTS, [])


@pytest.mark.parametrize("times", [{"raw_sample_timestamps": [7000, 8000, 9000, 10000, 11000]},
                                   {"raw_timestamp_deltas": [500, 1000, 1000, 1000, 1000]}])
def test_each_sample_has_a_time(times):
    document = top(profile(samples=6, raw=RAW, **times), "--from", "1.5ms", "--to", "3.5ms")
    assert figures(document, "self") == {"Cart#sum": 1, "Cart#main": 1}


def test_times_that_do_not_fit_the_samples_are_not_used():
    too_few_times = profile(raw=RAW, raw_timestamp_deltas=[1, 1])
    assert "does not say when" in refusal("top", "--to", "1ms", "-", stdin=too_few_times)


def test_a_huge_count_is_shared_among_lines_without_counting_up_to_it():
    frames = {"1": {"name": "f", "file": "a.rb", "samples": 10**15, "total_samples": 10**15, "lines": {"2": [9, 9]}}}
    assert by_line(profile(samples=10**15, frames=frames, raw=[1, 1, 10**15]), "self") == {2: 10**15}


@pytest.mark.parametrize("edges, total", [({}, 5), ({"b": 2}, 3)], ids=["apart", "nested"])
def test_frames_of_one_function_in_a_graph_with_digests_for_ids(edges, total):
    frames = {"a": {"name": "f", "samples": 1, "total_samples": 3, "edges": edges},
              "b": {"name": "f", "samples": 2, "total_samples": 2}}
    assert figures(top(profile(frames=frames))) == {"f": (3, total)}


@pytest.mark.parametrize("mode, interval, kind", [("object", 1, "exact"), ("object", 10, "sampled"),
                                                  ("wall", 1, "sampled"), ("custom", None, "sampled")])
def test_only_every_allocation_is_exact(mode, interval, kind):
    assert top(profile(mode=mode, interval=interval))["kind"] == kind


def test_sides_of_different_modes_get_a_warning(write):
    assert warning_codes(ask("diff", write("a", profile()), write("b", profile(mode="wall")))) == ["not-comparable"]


def test_gems_are_packages():
    files = {"/var/lib/gems/3.1.0/gems/rack-test-2.1.0/lib/rack/test.rb": "rack-test",
             "/app/vendor/bundle/ruby/3.1.0/bundler/gems/rails-fe76a95b0d25/lib/a.rb": "rails",
             "/usr/lib/ruby/3.1.0/set.rb": "ruby", "/app/lib/cart.rb": "/app/lib/cart.rb"}
    frames = {str(at): {"name": "f", "file": file, "samples": 1, "total_samples": 1} for at, file in enumerate(files)}
    assert figures(top(profile(frames=frames), "--by", "package"), "self") == dict.fromkeys(files.values(), 1)


@pytest.mark.parametrize("changes", [{"raw": RAW[:7]}, {"samples": 4}])
def test_counts_that_disagree_are_damage(changes):
    assert warning_codes(top(profile(**changes))) == ["damaged"]


@pytest.mark.parametrize("changes, message", [
    ({"raw": [2, 10, 30, 1]}, "raw[2]: expected the id of one of the frames"),
    ({"raw": [2, 10, 20]}, "raw[3]: expected a count of samples"),
    ({"raw": [-1]}, "raw[0]: expected the depth of a stack"),
    ({"frames": {"10": FRAMES["10"]}}, "frames.10.edges.20: expected a frame's id and a count"),
    ({"frames": {"10": {"name": "f", "samples": 2, "total_samples": 1}}}, "frames.10: expected a count"),
    ({"samples": "many"}, "samples: expected a count"),
])
def test_faults_name_their_place(changes, message):
    assert message in refusal("top", "-", stdin=profile(**changes))


@pytest.mark.parametrize("data, message", [
    (DUMP[:-1], f"offset {len(DUMP) - 1}: expected more data, but the file is cut short"),
    (DUMP + b"junk", f"offset {len(DUMP)}: expected the bytes 04 08"),
    (b"\4\x08[\7i\6?", "offset 6: expected the type of a Marshal value"),
    (b"\4\x08[\7@\x09i\6", "expected a link to an earlier value"),
    (b"\4\x08" + b"[\6" * 300000, "no more nested values than the limit allows"),
    (b"\4\x08[\0", "expected stackprof's hash"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_faults_in_marshal_data(data, message):
    assert message in refusal("top", "--input-format", "stackprof", "-", stdin=data)


def test_dumps_in_a_row_are_runs():
    document = top(DUMP * 2)
    assert (document["runs"], document["total"]) == (2, 2 * top(DUMP)["total"])


def ruby(*arguments):
    return subprocess.run(["ruby", *arguments], capture_output=True, check=True).stdout


@live
@pytest.mark.parametrize("name", ["stacks.dump", "objects.dump"])
def test_fixtures_agree_with_stackprof(name):
    path = FIXTURES / "stackprof" / name
    text = subprocess.check_output(["stackprof", "--text", "--limit", "999", path]).decode()
    rows = re.findall(r"^ +(\d+) +\S+%\) +(\d+) +\S+%\) +(.*)$", text, re.M)
    document = top(path.read_bytes())
    assert len(rows) > 10 and document["total"] == int(re.search(r"Samples: (\d+)", text)[1])
    found = [(str(f["total"]), str(f["self"]), f["name"]) for f in document["functions"]]
    assert sorted(found) == sorted(rows)


@live
def test_any_object_in_the_metadata_leaves_later_links_right():
    """All frames but the first link to the file's name, by a number that counts every object before it."""
    script = r"""
        require 'set'
        Point = Struct.new(:x)
        class Tagged < String; end
        class Plain; def initialize; @a = 1.5; @b = 'b'; end; end
        now, file = Time.now, 'käse.rb'
        metadata = {a: [now, now, 2**70, -2**40, -300, 70_000, 1..2, 3r, /a/i, Set[1],
                        Point.new('x'), Plain.new, Plain],
                    b: [Tagged.new('t'), [].extend(Comparable), Hash.new('d'), Kernel, Float::NAN,
                        'é'.encode('ISO-8859-1')],
                    [1] => :é, nil => true, 2.5 => false}
        frames = (1..3).to_h { |n| [2**46 + n, {name: "f#{n}", file: file, total_samples: n, samples: n}] }
        $stdout.binmode.write Marshal.dump({mode: :cpu, interval: 1, samples: 6, metadata: metadata, frames: frames})
    """
    assert figures(top(ruby("-Ku", "-e", script)), "file", "self") == {f"f{n}": ("käse.rb", n) for n in (1, 2, 3)}


@live
@pytest.mark.parametrize("shape, container", [("raw", "marshal"), ("edges", "json")])
def test_more_allocation_in_a_library_is_charged_to_the_edited_method(write, tmp_path, shape, container):
    """Each round makes an array and 300 strings more."""
    base = (SUPPORT / "grader.rb").read_text()
    head = base.replace("    marks.sort_by", "    marks.map(&:to_s)\n    marks.sort_by")
    for side, text in [("base", base), ("head", head)]:
        ruby(SUPPORT / "profile.rb", write(f"{side}/grader.rb", text), "5", "object", "1", shape, container,
             tmp_path / f"{side}.out")
    sources = ["--base-source", tmp_path / "base", "--head-source", tmp_path / "head"]
    document = ask("diff", tmp_path / "base.out", tmp_path / "head.out", *sources)
    (cause,) = document["causes"]
    assert (cause["name"], cause["verdict"], cause["source"]["line"]) == ("Grader.rank", "regressed", 25)
    assert cause["estimate"] == pytest.approx(5 * 301, abs=5)
    assert row(document, "Grader#score_words")["delta"]["self"] == 0
