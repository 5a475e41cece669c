"""Reading a profile writes no file and opens no socket, as the system calls show."""

import io
import re
import subprocess
import tarfile
import zipfile

import pytest
from fixture_files import ALL, each, one_per_format
from tool import FIXTURES, PROFDIFF

pytestmark = pytest.mark.needs("strace")

CHANGES_A_FILE = re.compile(r"O_WRONLY|O_RDWR|O_CREAT|^\d+ +(creat|mkdir|link|symlink|rename|unlink|mknod)")


def system_calls(folder, *args):
    """Those that concern the network or name a file, of a command that must succeed."""
    log = folder / "calls.log"
    # libdw would ask this server for debug files. LeakSanitizer cannot run under strace.
    env = {"DEBUGINFOD_URLS": f"file://{folder}", "ASAN_OPTIONS": "detect_leaks=0", "HOME": str(folder)}
    command = ["strace", "-f", "-o", log, "-e", "trace=%network,%file", PROFDIFF, *args]
    subprocess.run(command, env=env, cwd=folder, capture_output=True, check=True)
    calls = log.read_text().splitlines()
    assert any("openat(" in call for call in calls)
    return calls


def assert_contained(calls):
    assert [call for call in calls if re.match(r"\d+ +socket", call) or CHANGES_A_FILE.search(call)] == []
    assert [call for call in calls if "debuginfod" in call] == []


@each(one_per_format(ALL))
def test_each_format(fixture, tmp_path):
    assert_contained(system_calls(tmp_path, "top", *fixture.options, fixture.path))


def test_members_of_a_zip_stay_in_memory(write, tmp_path):
    packed = io.BytesIO((FIXTURES / "sleepy" / "threads-0.92.sleepy").read_bytes())
    with zipfile.ZipFile(packed, "a") as archive:
        archive.writestr("../escaped", "x")
        archive.writestr(str(tmp_path / "escaped"), "x")
    path = write("inner/capture", packed.getvalue())
    assert_contained(system_calls(path.parent, "top", path))
    assert not (tmp_path / "escaped").exists()


def test_members_of_a_tar_stay_in_memory(write, tmp_path):
    (fixture,) = [fixture for fixture in ALL if str(fixture) == "oparchive/app.tar.gz"]
    path = write("inner/archive", fixture.data)
    with tarfile.open(path, "a") as archive:
        link = tarfile.TarInfo("link")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path)
        archive.addfile(link)
        for name in ["../escaped", "link/escaped", str(tmp_path / "escaped")]:
            archive.addfile(tarfile.TarInfo(name))
    assert_contained(system_calls(path.parent, "top", path))
    assert not (tmp_path / "escaped").exists()
