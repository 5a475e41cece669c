"""Where maps are found, where they are not, and what happens when they are of another build."""

import json
import os

import pytest
from source_maps import BUNDLE, FUNCTIONS, GENERATED_NAMES, MAP, ORIGINAL, ORIGINAL_NAMES, SEGMENTS, URL
from source_maps import cpuprofile, names, original_places, places, source_map
from tool import ask, refusal, run, warning_codes

PROFILE = cpuprofile(URL, FUNCTIONS)
MAP_TEXT = json.dumps(MAP)

# The next build, in which four more characters come first.
NEXT_BUNDLE = "123;" + BUNDLE
NEXT_MAP = source_map([[(segment[0] + 4, *segment[1:]) for segment in SEGMENTS]])
NEXT_FUNCTIONS = [(name, line, column + 4) for name, line, column in FUNCTIONS]


def test_beside_the_bundle(write, tmp_path):
    write("my app/dist/bundle.js.map", MAP_TEXT)
    profile = write("runs/a.cpuprofile", cpuprofile((tmp_path / "my app/dist/bundle.js").as_uri(), FUNCTIONS))
    assert places(ask("top", profile)) == original_places(f"{tmp_path}/my app/src/app.js")
    assert names(ask("top", "--no-source-maps", profile)) == GENERATED_NAMES


def test_by_the_link_in_the_bundle(write, tmp_path):
    write("maps/deep/a b.json", MAP_TEXT)
    bundle = write("dist/bundle.js", BUNDLE + "//# sourceMappingURL=../maps/deep/a%20b.json?v=1\n")
    profile = write("runs/a.cpuprofile", cpuprofile(str(bundle), FUNCTIONS))
    assert places(ask("top", profile)) == original_places(f"{tmp_path}/maps/src/app.js")


@pytest.mark.parametrize("place", ["", "dist/", "such/dist/", "packages/web/out/"])
def test_under_source(write, tmp_path, place):
    write(f"checkout/{place}bundle.js.map", MAP_TEXT)
    profile = write("runs/a.cpuprofile", PROFILE)
    assert names(ask("top", profile)) == GENERATED_NAMES
    found = ask("top", "--source", tmp_path / "runs", "--source", f"{tmp_path}/checkout/", profile)
    assert places(found) == original_places()


@pytest.mark.parametrize("longer, shorter", [("dist/", ""), ("web/dist/", "a/")])
def test_the_longest_ending_wins(write, tmp_path, longer, shorter):
    write(f"checkout/{longer}bundle.js.map", MAP_TEXT)
    write(f"checkout/{shorter}bundle.js.map", json.dumps(MAP | {"sources": ["other.js"]}))
    assert places(ask("top", "--source", tmp_path / "checkout", write("runs/a", PROFILE))) == original_places()


def test_each_side_has_its_own(write, tmp_path):
    write("old/bundle.js.map", MAP_TEXT)
    write("new/bundle.js.map", json.dumps(NEXT_MAP))
    sides = write("runs/a", PROFILE), write("runs/b", cpuprofile(URL, NEXT_FUNCTIONS))
    found = ask("diff", "-n", "0", "--base-source", tmp_path / "old", "--head-source", tmp_path / "new", *sides)
    assert (places(found), found["warnings"]) == (original_places(), [])
    assert warning_codes(ask("tree", "--head-source", tmp_path / "new", sides[0])) == ["ignored-option"]
    assert "nowhere: there is no such source directory" in refusal("top", "--source", "nowhere", sides[0])


def test_bundles_and_maps_among_runs_are_no_profiles(write, tmp_path):
    for name, text in {"bundle.js": BUNDLE, "bundle.js.map": MAP_TEXT, "a.css.map": "{}", "b.js.map": "x 1"}.items():
        write(name, text)
    write("1.cpuprofile", PROFILE)
    write("2.cpuprofile", cpuprofile(URL, FUNCTIONS, samples=101))
    found = ask("top", tmp_path)
    assert (places(found), found["warnings"], found["total"]) == (original_places(), [], 1206e6)


def test_a_namesake_of_the_bundle_is_left_alone(write):
    write("bundle.js.map", MAP_TEXT)
    write("bundle.js", BUNDLE)
    others = [("a", 0, 10, "/no/such/node_modules/left/bundle.js"), ("c", 7, 3, "/no/such/tools/bundle.js")]
    found = ask("top", write("a.cpuprofile", cpuprofile(URL, FUNCTIONS + others)))
    assert (names(found), found["warnings"]) == (ORIGINAL_NAMES | {"a", "c"}, [])


def test_an_original_is_not_blamed_for_the_map_of_its_bundle(write, tmp_path):
    write("checkout/dist/app.js.map", MAP_TEXT)
    write("checkout/dist/app.js", BUNDLE)
    profile = write("runs/a", cpuprofile("/no/such/src/app.js", [("parse", 1, 14)]))
    found = ask("top", "--source", tmp_path / "checkout", profile)
    assert (places(found), found["warnings"]) == ({("parse", "/no/such/src/app.js", 2)}, [])


@pytest.mark.parametrize("url", ["../bundle.js", "http://example.com/%2e%2e/bundle.js", "/x/../../bundle.js"])
def test_a_url_cannot_climb_out_of_source(write, tmp_path, url):
    write("checkout/bundle.js.map", MAP_TEXT)
    write("checkout/inner/bundle.js", BUNDLE + "//# sourceMappingURL=../bundle.js.map")
    profile = write("runs/a", cpuprofile(url, FUNCTIONS))
    assert names(ask("top", "--source", "checkout/inner", profile, cwd=tmp_path)) == GENERATED_NAMES


def test_another_file_is_never_quoted(write, tmp_path):
    private = write("private.json", '{"hunter2": hunter2}')
    bundle = write("bundle.js", f"{BUNDLE}//# sourceMappingURL={private}")
    done = run("top", "--json", write("runs/a", cpuprofile(str(bundle), FUNCTIONS)))
    assert warning_codes(json.loads(done.out)) == ["broken-source-map"] and "hunter2" not in done.out + done.err


def test_special_files_are_not_opened(write, tmp_path):
    os.mkfifo(tmp_path / "bundle.js")
    os.mkfifo(tmp_path / "bundle.js.map")
    assert names(ask("top", "--source", tmp_path, write("a", PROFILE), timeout=20)) == GENERATED_NAMES


def test_a_map_is_kept_from_the_output(write):
    map = write("bundle.js.map", MAP_TEXT)
    assert "bundle.js.map" in refusal("top", "-o", map, write("a", PROFILE))
    assert map.read_text() == MAP_TEXT


@pytest.mark.parametrize(
    "map, bundle",
    [
        (NEXT_MAP, NEXT_BUNDLE),
        (MAP, BUNDLE.replace("function a", "function z")),
        (NEXT_MAP, BUNDLE),
        (NEXT_MAP | {"sourcesContent": [ORIGINAL]}, None),
        (NEXT_MAP, None),
    ],
    ids=["both", "renamed", "only the map", "without the bundle", "without any text"],
)
def test_files_of_another_build_are_not_used(write, map, bundle):
    write("bundle.js.map", json.dumps(map))
    if bundle:
        write("bundle.js", bundle)
    found = ask("top", write("a", PROFILE))
    assert (names(found), warning_codes(found)) == (GENERATED_NAMES, ["stale-source-map"])


@pytest.fixture
def rebuilt(write):
    """A base and a head that ran at one path, which now holds the head's build."""
    write("dist/bundle.js.map", json.dumps(NEXT_MAP))
    url = write("dist/bundle.js", NEXT_BUNDLE).as_uri()
    return write("base/a", cpuprofile(url, FUNCTIONS)), write("head/a", cpuprofile(url, NEXT_FUNCTIONS))


def test_a_stale_base_leaves_both_sides_unmapped(rebuilt):
    found = ask("diff", "-n", "0", *rebuilt)
    assert (names(found), warning_codes(found)) == (GENERATED_NAMES, ["stale-source-map"])
    assert "the profile's a at line 1, column 11" in found["warnings"][0]["message"]


def test_a_map_saved_with_the_base_outlives_the_rebuild(rebuilt, write):
    write("base/bundle.js.map", MAP_TEXT)
    found = ask("diff", "-n", "0", *rebuilt)
    assert (names(found), found["warnings"]) == (ORIGINAL_NAMES, [])


def test_a_side_that_cannot_be_read_again_gets_a_second_warning(rebuilt):
    found = ask("diff", "-", rebuilt[1], stdin=rebuilt[0].read_bytes())
    assert warning_codes(found) == ["stale-source-map", "uneven-source-maps"]


@pytest.mark.parametrize("head_url", [URL, "/else/where/bundle.js"])
def test_a_map_on_one_side_only_is_told(write, head_url):
    write("base/bundle.js.map", MAP_TEXT)
    found = ask("diff", write("base/a", PROFILE), write("head/a", cpuprofile(head_url, FUNCTIONS)))
    assert warning_codes(found) == ["uneven-source-maps"] and "--head-source" in found["warnings"][0]["message"]
