"""Sample files are written here from OProfile's structs, for real builds whose addresses come from binutils."""

import shutil
import struct
import tarfile

import native
import pytest
from native import names, presence, unresolved
from tool import FIXTURES, ask, figures, refusal, row, warning_codes

SESSION = "var/lib/oprofile/samples/current"
EVENT = "CPU_CLK_UNHALTED.100000.0"
BUILT = 1_700_000_000
NAMED = {"old_hot": (20, 20), "steady": (10, 10), "work": (0, 30), "main": (0, 30)}

# Magic, version, four words about the counter, is_kernel, speed, the image's time, and what follows that.
HEADERS = {
    "x86-64": ("<", 0x13, "4sI16xI4xdQ24x"),
    "i386": ("<", 0x13, "4sI16xIdQ20x"),
    "big-endian": (">", 0x13, "4sI16xI4xdQ24x"),
    "0.9.9": ("<", 0x12, "4sI16xI4xdQ40x"),
    "0.9.7 on i386": ("<", 0x11, "4sI16xIdI36x"),
}


def write_samples(session, image, nodes, name=f"{EVENT}.all.all.all", layout="x86-64", is_kernel=False):
    order, version, header = HEADERS[layout]
    path = session / "{root}/bin/app/{dep}" / image / name
    path.parent.mkdir(parents=True, exist_ok=True)
    table = b"".join(struct.pack(order + "QI4x", *node) for node in [(99, 99), *nodes]).ljust(8 * 20, b"\0")
    path.write_bytes(
        struct.pack(order + header, b"DAE\n", version, is_kernel, 800, BUILT)
        + struct.pack(order + "II24x", 8, len(nodes) + 1)
        + table
    )
    return path


def write_session(session, binary, recorded_path, hot="old_hot", **options):
    """20 samples in `hot` and 10 in `steady`, with their arcs."""
    image = f"{{root}}{recorded_path}"
    traces = list(zip((20, 10), native.stacks(binary, hot)))
    write_samples(session, image, [(stack[0], count) for count, stack in traces], **options)
    arcs = [(caller << 32 | callee, count) for count, stack in traces for callee, caller in zip(stack, stack[1:])]
    write_samples(session, f"{image}/{{cg}}/{image}", arcs, **options)
    native.set_time(binary, BUILT)


def archive(root, *flags, hot="old_hot", **options):
    write_session(root / SESSION, native.build(root / "srv/app", *flags, hot=hot), "/srv/app", hot, **options)
    return root


def tar_of(root, name=None):
    path = root.with_suffix(".tar.gz")
    with tarfile.open(path, "w:gz") as tar:
        tar.add(root, name or root.name)
    return path


def test_the_fixture():
    top = ask("top", FIXTURES / "oparchive" / "app.tar.gz")
    assert (top["format"], top["metric"], top["kind"]) == ("oparchive", "CPU_CLK_UNHALTED", "sampled")
    assert (figures(top), top["warnings"]) == (NAMED, [])


@pytest.mark.parametrize("layout", HEADERS)
def test_header_layouts(tmp_path, layout):
    top = ask("top", archive(tmp_path / "a", layout=layout))
    assert (figures(top), top["warnings"]) == (NAMED, [])


def test_every_way_to_name_an_archive(tmp_path):
    root = archive(tmp_path / "a")
    for name in [f"archive:{root}", root / SESSION, (root / SESSION).parent, tar_of(root, ".")]:
        assert figures(ask("top", "--metric", "samples", name)) == NAMED
    work = row(ask("calls", root), "work")
    assert {callee["name"]: callee["total"] for callee in work["callees"]} == {"old_hot": 20, "steady": 10}


@pytest.mark.parametrize("pack", [lambda root: f"archive:{root}", tar_of], ids=["directory", "tar"])
def test_each_side_uses_its_own_copy(tmp_path, pack):
    base, head = archive(tmp_path / "base"), archive(tmp_path / "head", "-DSHIFTED", hot="new_hot")
    diff = ask("diff", "{", pack(base), "}", "{", pack(head), "}")
    assert presence(diff) == native.ACROSS_A_REBUILD
    assert row(diff, "steady")["delta"]["self"] == 0


def test_a_live_session_refuses_a_rebuilt_binary(tmp_path):
    app = native.build(tmp_path / "app")
    data = tmp_path / "oprofile_data"
    write_session(data / "samples/current", app, app)
    assert figures(ask("top", data)) == NAMED
    kept = shutil.copy(app, tmp_path / "app.old")
    native.rebuild(app)
    top = ask("top", data)
    assert top["total"] == 30 and all(name.startswith("app+0x") for name in names(top))
    assert "changed since the recording" in unresolved(top)
    assert figures(ask("top", "--binary", kept, data)) == NAMED


def test_a_binary_that_was_rebuilt_before_archiving(tmp_path):
    root = archive(tmp_path / "a")
    library = shutil.copy2(root / "srv/app", root / "srv/lib.so")
    write_samples(root / SESSION, "{root}/srv/lib.so", [(native.symbol(library, "steady"), 1)])
    native.rebuild(root / "srv/app")
    top = ask("top", root)
    assert "new_hot" not in names(top) and "changed since the recording" in unresolved(top)


def test_an_archive_that_lost_its_times(tmp_path):
    root = archive(tmp_path / "a")
    native.set_time(root / "srv/app", BUILT + 1000)
    top = ask("top", root)
    assert (figures(top), warning_codes(top)) == (NAMED, ["unverified-binary"])
    native.rebuild(root / "srv/app", "-DSHIFTED")
    assert "does not fit" in unresolved(ask("top", root))


def test_events_threads_and_code_without_a_file(tmp_path):
    session = tmp_path / SESSION
    write_samples(session, "{kern}/no-vmlinux", [(0, 1)], f"{EVENT}.7.7.all", is_kernel=True)
    write_samples(session, "{anon:[vdso]}/7.0x1000.0x2000", [(16, 2), (16, 4)], f"{EVENT}.7.8.all")
    write_samples(session, "{kern}/no-vmlinux", [(0, 8)], "CPU_CLK_UNHALTED.100000.1.7.7.all", is_kernel=True)
    assert figures(ask("top", tmp_path)) == {"no-vmlinux+0x0": (1, None), "[vdso]+0x10": (6, None)}
    assert ask("top", "--thread", "7/8", tmp_path)["total"] == 6
    assert ask("top", "--metric", "CPU_CLK_UNHALTED.100000.1", tmp_path)["total"] == 8


def test_cpp_names_keep_their_parameters(tmp_path):
    app = native.build(tmp_path / "srv/app", source="void f(int) {}\nvoid f(char) {}\nint main() {}", suffix=".cpp")
    nodes = [(native.symbol(app, "_Z1fi"), 1), (native.symbol(app, "_Z1fc"), 2)]
    write_samples(tmp_path / SESSION, "{root}/srv/app", nodes)
    assert figures(ask("top", tmp_path), "self") == {"f(int)": 1, "f(char)": 2}


def test_the_current_session_is_chosen(tmp_path):
    root = tmp_path / "a"
    for name, count in [("first", 1), ("current", 2), ("second", 4)]:
        write_samples((root / SESSION).with_name(name), "{kern}/no-vmlinux", [(0, count)])
    assert ask("top", root)["total"] == 2
    shutil.rmtree(root / SESSION)
    assert "holds the sessions" in refusal("top", root)
    assert ask("top", (root / SESSION).with_name("second"))["total"] == 4


def test_bad_input(tmp_path, write):
    path = write_samples(tmp_path / "a" / SESSION, "{kern}/no-vmlinux", [(0, 1)])
    path.write_bytes(path.read_bytes()[:-1])
    assert f"{path.name}: offset 4: expected" in refusal("top", tmp_path / "a")
    assert "no OProfile sample files" in refusal("top", tar_of(write("other/notes", "x").parent))
