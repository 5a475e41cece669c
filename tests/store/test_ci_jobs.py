"""action.yml and the jobs in docs/ci.md: checked by actionlint, and run against stand-ins for the services."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml
from recordings import script
from stores import Store, git, make_commits, serving
from tool import PROFDIFF, ROOT, SANITIZER_OPTIONS

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
WORKFLOW, GITLAB = re.findall(r"^```yaml\n(.*?)^```", (ROOT / "docs/ci.md").read_text(), re.S | re.M)
TOKEN = "token-for-comments"

PROGRAM = """
volatile long sink;
void parse(void) { for (long i = 0; i < ROUNDS; i++) sink += i; }
void render(void) { for (long i = 0; i < 100000; i++) sink -= i; }
int main(void) { parse(); render(); return 0; }
"""

runs_jobs = pytest.mark.needs("git", "valgrind", "make", "curl", "jq")


def actionlint(workflow):
    git("init", "-q")
    Path(".github/workflows").mkdir(parents=True, exist_ok=True)
    Path(".github/workflows/checked.yml").write_text(workflow)
    shutil.copy(ROOT / "action.yml", ".")
    done = subprocess.run(["actionlint", "-oneline"], capture_output=True, text=True)
    assert bool(done.returncode) == bool(done.stdout), done.stderr
    return done.stdout


@pytest.mark.needs("actionlint", "git")
def test_actionlint_accepts_the_workflow_and_its_use_of_the_action():
    workflow = WORKFLOW.replace("OWNER/profdiff@TAG", "./")
    assert actionlint(workflow) == ""
    assert "not defined in action" in actionlint(workflow.replace("threshold:", "thresold:"))


@pytest.mark.needs("actionlint", "git")
def test_actionlint_accepts_the_steps_of_the_action():
    """It looks only at the steps of workflows, so they are given to it as one."""
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    outputs = {name: output["value"] for name, output in ACTION["outputs"].items()}
    job = {"runs-on": "ubuntu-latest", "outputs": outputs, "steps": ACTION["runs"]["steps"]}
    workflow = yaml.safe_dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"action": job}})
    assert actionlint(workflow) == ""
    assert "not defined" in actionlint(workflow.replace("inputs.threshold", "inputs.thresold"))


def test_the_docs_list_every_input():
    listed = re.findall(r"^\| `([a-z]+)` \|", (ROOT / "docs/ci.md").read_text(), re.M)
    assert listed == list(ACTION["inputs"])


class Comments:
    """What GitHub's and GitLab's interfaces have in common."""

    def __init__(self):
        self.bodies = [f"remark {index}" for index in range(120)]
        self.changes = []

    def __call__(self, request):
        address = urlsplit(request.path)
        if request.headers["Authorization"] != f"Bearer {TOKEN}":
            return request.reply(b"{}", 403)
        if request.command == "GET":
            first = (int(parse_qs(address.query)["page"][0]) - 1) * 100
            comments = [{"id": index, "body": body} for index, body in enumerate(self.bodies)]
            return request.reply(json.dumps(comments[first:first + 100]).encode())
        self.changes.append((request.command, address.path))
        index = len(self.bodies) if request.command == "POST" else int(address.path.rpartition("/")[2])
        self.bodies[index:index + 1] = [json.loads(request.body())["body"]]
        request.reply(b"{}")


@pytest.fixture
def service():
    comments = Comments()
    with serving(comments) as port:
        comments.url = f"http://127.0.0.1:{port}"
        yield comments


def commit_program(rounds):
    Path("bench.c").write_text(PROGRAM.replace("ROUNDS", str(rounds)))
    Path("Makefile").write_text("bench: bench.c\n\tgcc -g -O0 -o bench bench.c\n")
    git("add", "bench.c", "Makefile")
    git("commit", "-q", "--allow-empty", "-m", f"{rounds} rounds")
    return git("rev-parse", "HEAD")


@pytest.fixture
def base(tmp_path, monkeypatch):
    """The first commit of a program, in a job that has profdiff and installs nothing."""
    for name in [name for name in os.environ if re.match("CI_|GITHUB_|PROFDIFF_", name)]:
        monkeypatch.delenv(name)
    script(tmp_path / "bin/dpkg-query", "echo installed")
    (tmp_path / "bin/profdiff").symlink_to(PROFDIFF)
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{ROOT}/scripts:{os.environ['PATH']}")
    monkeypatch.setenv("no_proxy", "*")
    make_commits(1)
    return commit_program(100000)


def shell(lines, variables):
    command = ["bash", "-eo", "pipefail", "-c", lines]
    environment = {**os.environ, **SANITIZER_OPTIONS, **variables}
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)


def run_action(service, event, **inputs):
    """(The failed or else the last step, the action's outputs.)"""
    context = {"github.token": TOKEN, "steps.upload.outputs.artifact-url": "https://ci.invalid/artifact"}
    context |= {f"github.event.{name}": value for name, value in event.items()}

    def expand(text):
        def evaluate(match):
            return next(filter(None, (context.get(name) for name in match[1].split(" || "))), "")

        return re.sub(r"\$\{\{ (.*?) \}\}", evaluate, text)

    context |= {f"inputs.{name}": expand(entry.get("default", "")) for name, entry in ACTION["inputs"].items()}
    context |= {f"inputs.{name}": value for name, value in inputs.items()}
    runner = {"GITHUB_ACTION_PATH": str(ROOT), "RUNNER_TEMP": os.path.abspath("temporary"), "GITHUB_OUTPUT": "outputs"}
    runner |= {"GITHUB_STEP_SUMMARY": "summary", "GITHUB_API_URL": service.url, "GITHUB_REPOSITORY": "shop/app"}
    runner["GITHUB_REF_NAME"] = f"{event['pull_request.number']}/merge" if "pull_request.number" in event else "main"
    for step in ACTION["runs"]["steps"]:
        name, _, wanted = step.get("if", "").partition(" == ")
        if "run" not in step or (name and context[name] != wanted.strip("'")):
            continue
        Path("outputs").write_text("")
        done = shell(step["run"], runner | {name: expand(value) for name, value in step["env"].items()})
        outputs = (line.split("=", 1) for line in Path("outputs").read_text().splitlines())
        context |= {f"steps.{step['id']}.outputs.{name}": value for name, value in outputs}
        if done.returncode:
            break
    return done, {name: expand(output["value"]) for name, output in ACTION["outputs"].items()}


STEPS = yaml.safe_load(WORKFLOW)["jobs"]["profile"]["steps"]
(INPUTS,) = [step["with"] for step in STEPS if step.get("uses") == "OWNER/profdiff@TAG"]


@runs_jobs
def test_a_pull_request_fails_and_then_passes_with_one_comment(service, base):
    event = {"pull_request.base.sha": base, "pull_request.number": "7"}
    commit_program(150000)
    done, outputs = run_action(service, event, **INPUTS)
    assert (done.returncode, outputs["status"]) == (1, "1")
    assert "parse" in Path(outputs["results"], "report.html").read_text()
    for text in (service.bodies[120], Path("summary").read_text()):
        assert "**Check failed: `parse` regressed" in text
    assert "(https://ci.invalid/artifact)" in service.bodies[120]

    commit_program(100000)
    done, outputs = run_action(service, event, **INPUTS)
    assert (done.returncode, outputs["status"]) == (0, "0")
    assert "Check passed" in service.bodies[120]
    assert service.changes == [
        ("POST", "/repos/shop/app/issues/7/comments"),
        ("PATCH", "/repos/shop/app/issues/comments/120"),
    ]


@runs_jobs
def test_pushes_fill_the_store(service, base):
    commits = [base, commit_program(100100), commit_program(100200)]
    for before, head in (("0" * 40, commits[1]), (commits[1], commits[2])):
        git("checkout", "-q", head)
        assert run_action(service, {"before": before}, **INPUTS, options="--runs=1\n--tag=job=a b\n")[0].returncode == 0
    assert list(dict.fromkeys(run["commit"] for run in Store(".profdiff.db").runs("store:job=a b"))) == commits[::-1]
    assert service.changes == []
    rejected = commit_program(150000)
    run_action(service, {"pull_request.base.sha": commits[2], "pull_request.number": "7"}, **INPUTS)
    assert "no effect" not in Path("summary").read_text()
    kept = {run["commit"] for run in Store(".profdiff.db").runs("store:name=profdiff,branch=main")}
    assert kept == set(commits) and rejected in {run["commit"] for run in Store(".profdiff.db").runs()}
    (drawing,) = [step["run"] for step in STEPS if step.get("name") == "Draw the history"]
    done = shell(drawing, {})
    assert done.returncode == 0 and commits[2][:7] in Path("history.html").read_text(), done.stderr


@runs_jobs
def test_a_fork_gets_its_verdict_without_a_comment(service, base):
    commit_program(150000)
    event = {"pull_request.base.sha": base, "pull_request.number": "7"}
    assert run_action(service, event, **INPUTS, token="read-only")[0].returncode == 1
    assert service.changes == [] and "Check failed" in Path("summary").read_text()


@runs_jobs
def test_errors_fail_and_an_undecided_gate_may_pass(service, base):
    commit_program(100000)
    event = {"pull_request.base.sha": base, "pull_request.number": "7"}
    assert run_action(service, event, command="./bench", build="false", undecided="pass")[0].returncode == 2
    assert "could not compare" in service.bodies[120]
    few_samples = {"command": "true", "profiler": "echo 'main;f 5' > {output}; {command}", "comment": "false"}
    for undecided, status in (("fail", 3), ("pass", 0)):
        done, outputs = run_action(service, event, **few_samples, undecided=undecided)
        assert (done.returncode, outputs["status"]) == (status, "3")
    assert len(service.changes) == 1


@runs_jobs
def test_the_gitlab_job(service, base):
    job = yaml.safe_load(GITLAB)["profdiff"]
    variables = job["variables"] | {"PROFDIFF_TOKEN": TOKEN, "CI_API_V4_URL": service.url, "CI_JOB_URL": "https://job"}
    variables |= {"CI_MERGE_REQUEST_PROJECT_ID": "3", "CI_MERGE_REQUEST_IID": "7"}
    variables |= {"CI_MERGE_REQUEST_DIFF_BASE_SHA": base}
    for rounds, status, verdict in ((150000, 1, "Check failed: `parse`"), (100000, 0, "Check passed")):
        commit_program(rounds)
        done = shell("\n".join(job["script"]), variables)
        assert done.returncode == status and verdict in service.bodies[120], done.stderr
    notes = "/projects/3/merge_requests/7/notes"
    assert service.changes == [("POST", notes), ("PUT", f"{notes}/120")]
    assert {"report.html", "history.html"} <= set(os.listdir(job["artifacts"]["paths"][0]))
    assert len({run["commit"] for run in Store(job["cache"]["paths"][0]).runs()}) == 3
