"""What `meson install` gives: the program, its manual page and its completions. The build under test is reused."""

import os
import pty
import re
import select
import subprocess

import pytest

import walkthrough
from tool import PROFDIFF, ROOT, SANITIZER_OPTIONS, run


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    stage = tmp_path_factory.mktemp("stage")
    command = ["meson", "install", "-C", PROFDIFF.parent, "--no-rebuild", "--quiet", "--destdir", stage]
    subprocess.run(command, check=True)
    (program,) = stage.glob("**/bin/profdiff")
    return program.parent.parent


@pytest.fixture(scope="module")
def options():
    """{command: its long options}, as help lists them."""
    listed = run("--help").out.split("Commands:\n")[1].split("\n\n")[0]
    names = re.findall(r"^  (\S+)", listed, re.M)
    assert {"diff", "top", "convert"} <= set(names)
    return {name: set(re.findall(r"^  (?:-., |    )(--[\w-]+)", run(name, "--help").out, re.M)) for name in names}


def test_the_program_works_away_from_the_checkout(prefix, write, tmp_path):
    write("base", "main;hash 10\n")
    write("head", "main;hash 25\n")

    def installed(*args):
        command = [prefix / "bin/profdiff", *args, "base", "head"]
        done = subprocess.run(command, cwd=tmp_path, env=SANITIZER_OPTIONS, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    assert re.search(r"hash +\+15", installed("diff"))
    # These two carry scripts and styles, which must be inside the program.
    for command in ("flame", "report"):
        assert "<script" in installed(command)
        assert installed(command) == run(command, "base", "head", cwd=tmp_path).out


@walkthrough.needs_its_programs
@walkthrough.needs_its_input
def test_the_installed_program_does_the_installed_walkthrough(prefix, tmp_path):
    printed = walkthrough.follow(prefix / "share/doc/profdiff/walkthrough.md", prefix / "bin/profdiff", tmp_path)
    assert "wordfreq.c:12, edited" in printed["profdiff before after --limit 2"]


def test_no_installed_text_leads_back_to_the_checkout(prefix):
    files = [path for path in (prefix / "share").rglob("*") if path.is_file()]
    assert {"copyright", "installing.md", "profdiff.1"} <= {path.name for path in files}
    assert [path for path in files if f"{ROOT}/".encode() in path.read_bytes()] == []


@pytest.mark.needs("man")
def test_the_manual_page_renders_with_every_command_and_option(prefix, options):
    command = ["man", "--warnings", "--no-hyphenation", "--no-justification", "-M", prefix / "share/man", "profdiff"]
    environment = {**os.environ, "MANWIDTH": "100", "LC_ALL": "C.UTF-8"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    commands, shared = done.stdout.split("\nCOMMANDS\n")[1].split("\nSHARED OPTIONS\n")
    sections = dict(re.findall(r"^   profdiff (\S+) (.*?)(?=^   \S|\Z)", commands, re.M | re.S))
    assert list(sections) == list(options)
    for name, section in sections.items():
        explained = set(re.findall(r"^       (?:-., )?(--[\w-]+)(?: \S+)?\n {11}\S", section + shared, re.M))
        assert options[name] <= explained & set(re.findall(r"--[\w-]+", section))
    assert "--metric alloc_space { a1.pb.gz" in commands and "perf-script" in done.stdout


# Each shell's command line, and what it runs first: it loads the installed completion as a user's would, and stands in
# for the program with a function that logs its arguments.
SHELLS = {
    "bash": (
        ["bash", "--norc", "--noprofile", "-i"],
        '. "$SHARE/bash-completion/completions/profdiff"; profdiff() { echo "$*" >> "$LOG"; }',
    ),
    "zsh": (
        ["zsh", "--no-rcs", "-i"],
        'fpath=($SHARE/zsh/site-functions $fpath); autoload compinit; compinit -D -u; '
        'profdiff() { print -r -- "$*" >> $LOG; }',
    ),
    "fish": (
        ["fish", "--private", "-i"],
        'set -p fish_complete_path $SHARE/fish/vendor_completions.d; function profdiff; echo "$argv" >> $LOG; end',
    ),
}

# What is typed before Tab, and the arguments that the program then gets.
KEYSTROKES = {
    "conv": "convert",
    "help conv": "help convert",
    "--vers": "--version",
    "zebra": "zebra one.folded",
    "--markd": "--markdown",
    "a b --do": "a b --dot",
    "tree --rev": "tree --reverse",
    "top --rev": "top --rev",
    "convert --to spe": "convert --to speedscope",
    "convert --to=spe": "convert --to=speedscope",
    "convert x -t spe": "convert x -t speedscope",
    "top --input-format cpup": "top --input-format cpuprofile",
    "run --profiler heapt": "run --profiler heaptrack",
    "top --json zeb": "top --json zebra one.folded",
    "top -o zeb": "top -o zebra one.folded",
    "top --limit zeb": "top --limit zeb",
    "run --keep ya": "run --keep yak-runs",
    "record -o out -- profdi": "record -o out -- profdiff",
    "record -o out -- cat zeb": "record -o out -- cat zebra one.folded",
}


def type_into(command, lines, cwd, environment):
    """Types each line once the one before has run."""
    master, terminal = pty.openpty()
    streams = {"stdin": terminal, "stdout": terminal, "stderr": terminal}
    shell = subprocess.Popen(["setsid", "--ctty", "--wait", *command], cwd=cwd, env=environment, **streams)
    os.close(terminal)
    screen = b""
    try:
        for number, line in enumerate(lines):
            os.write(master, f"{line}\recho done''{number}.\r".encode())
            while f"done{number}.".encode() not in screen:
                assert select.select([master], [], [], 60)[0], screen
                screen += os.read(master, 65536)
    finally:
        shell.kill()
        shell.wait()
        os.close(master)


@pytest.mark.parametrize("shell", [pytest.param(name, marks=pytest.mark.needs(name)) for name in SHELLS])
def test_tab_completes(prefix, write, tmp_path, shell):
    command, setup = SHELLS[shell]
    folder = write("work/zebra one.folded", "").parent
    write("work/yak.folded", "")
    write("work/yak-runs/1.folded", "")
    # With this folder present, fish does not start indexing the manual pages.
    write(".local/share/fish/generated_completions/none", "")
    environment = {"PATH": f"{prefix}/bin:/usr/bin:/bin", "HOME": tmp_path, "TERM": "vt100", "LC_ALL": "C.UTF-8"}
    environment.update(SHARE=prefix / "share", LOG=tmp_path / "log")
    type_into(command, [setup, *(f"profdiff {typed}\t" for typed in KEYSTROKES)], folder, environment)
    logged = [line.rstrip("/") for line in (tmp_path / "log").read_text().splitlines()]
    assert dict(zip(KEYSTROKES, logged)) == KEYSTROKES


def test_bash_offers_each_command_its_own_options(prefix, options):
    script = '. "$1"; COMP_WORDS=(profdiff "$2" --); COMP_CWORD=2; _profdiff profdiff -- "$2"; echo "${COMPREPLY[@]}"'
    for name in options:
        command = ["bash", "-c", script, "-", prefix / "share/bash-completion/completions/profdiff", name]
        assert set(subprocess.check_output(command, text=True).split()) == options[name]


def test_the_debian_package_asks_for_what_a_build_installs():
    installed = set(re.search(r'\[build\]="([^"]*)"', (ROOT / "scripts/packages").read_text())[1].split())
    asked = set(re.findall(r"^ ([\w+-]+)(?: \(.*\))?,?$", (ROOT / "debian/control").read_text(), re.M))
    assert asked == installed - {"gcc", "g++"}
