"""What recording needs around it: a repository, and programs in place of real profilers."""

import os
import subprocess

from profiles import perf_script
from record.recordings import script

# Each recorded command, as in `true base.folded`, names the profile to report for it.
PROFILER = "\"sh -c 'cp $2 $0' {output} {command}\""
# On the wall clock, a busy machine earns no warning of unseen waiting.
RECORDING = f"--warmup 0 --clock wall --profiler {PROFILER}"


def path_with_perf(folder):
    """An environment whose `perf script` prints stacks that lack their callers."""
    (folder / "stacks").write_text(perf_script([("app 1", "parse", 100)]))
    script(folder / "bin" / "perf", f'[ "$1" != script ] || cat "{folder}/stacks"')
    return {"PATH": f"{folder}/bin:{os.environ['PATH']}"}


def commit_all(folder):
    environment = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull}
    for words in (["init"], ["add", "."], ["commit", "-m", "Add inputs"]):
        git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *words]
        subprocess.run(git, cwd=folder, env=environment, check=True, capture_output=True)
