"""Whatever fields perf script prints, the costs are the same."""

import random
import subprocess
from collections import Counter

import native
import pytest
from tool import ask, figures, warning_codes

HEADER = "app  3430 [000]  1108.092394:       1000 cycles: "
FRAME = "     562a73fda14e hot+0x15 (/opt/app)"
STACK = "\n\t            114e hot+0x15 (/opt/app)\n\t            1200 main+0x9 (/opt/app)\n"

# These need hardware or a newer perf, so they follow the formats in tools/perf/builtin-script.c.
LEADING = {
    "flags": "  tr strt              ",
    "trace": "fd: 0x00000001, count: 0x00000010",
    "addr with a symbol": "    7f3a00001000 table+0x10 (/opt/app)",
    "retire_lat": "              12",
    "cgroup": "               7 /user.slice/session-1.scope",
}
TRAILING = {
    "brstack": " 0x401000/0x401040/P/-/-/3/COND/-  0x401100/0x401000/M/-/-/0//- ",
    "brstack with modules": " 0x401000(/opt/app)/0x401040(/opt/app)/P/-/-/3 ",
    "brstacksym": "hot+0x15(/opt/app)/main+0x9(/opt/app)/PN/X/A/3/RET/- ",
    "disasm": "\t\tadd $0x1, %rax",
    "ipc": " \t IPC: 0.52 (120/230) ",
    "brstackinsn": "\n\thot+21:\n\t0000562a73fda14e\tinsn: 48 39 c3 \t# PRED 3 cycles [3]\n"
    "\t... not reaching sample ...",
    "metric": "\napp  3430 [000]  1108.092394: \tmetric:    0.52  insn per cycle",
}


def assert_three_samples_in_hot(record):
    document = ask("top", "-", stdin=(record + "\n").encode() * 3)
    assert (document["metric"], document["total"], document["warnings"]) == ("cycles", 3000, [])
    costs = {(f["name"], f["module"]): (f["self"], f["total"]) for f in document["functions"]}
    assert costs.pop(("hot", "/opt/app")) == (3000, 3000)
    assert costs == ({("main", "/opt/app"): (0, 3000)} if "\t            1200" in record else {})


@pytest.mark.parametrize("code", [FRAME, STACK], ids=["frame", "stack"])
@pytest.mark.parametrize("field", [*LEADING, *TRAILING])
def test_fields_around_the_code(field, code):
    assert_three_samples_in_hot(HEADER + LEADING.get(field, "") + code + TRAILING.get(field, ""))


def test_a_module_s_offset_is_no_part_of_it():
    assert_three_samples_in_hot(HEADER + STACK.replace("app)", "app+0x114e)"))


def test_a_branch_counts_where_it_starts():
    assert_three_samples_in_hot(HEADER + FRAME + " =>     562a73fda200 main+0x9 (/opt/app)")


def test_fields_around_the_thread():
    text = "VM: 4100 VCPU:001 io pool  3430 [000] U     2024-05-01 12:00:00.000001  1108.092394: 1000 cycles: " + STACK
    threads = ask("info", "-", stdin=text.encode())["threads"]
    assert [(thread["name"], thread["id"]) for thread in threads] == [("io pool", "3430")]


def test_records_that_are_no_samples():
    others = ["COMM: app:3430/3430", "FORK(3431:3431):(3430:3430)", "SWITCH OUT preempt"]
    text = "".join(f"app  3430 [000]  1108.092394: PERF_RECORD_{other}\n" for other in others)
    assert_three_samples_in_hot(text + "PERF_RECORD_FINISHED_ROUND\n" + HEADER + STACK)


def test_tracepoints_without_stacks_say_so():
    line = b"          worker  812 [001]  90.001000: syscalls:sys_enter_write: fd: 0x00000001, count: 0x00000010\n"
    document = ask("top", "-", stdin=line * 3)
    assert (document["total"], document["functions"], warning_codes(document)) == (3, [], ["broken-stacks"])
    assert "perf record -g" in document["warnings"][0]["message"]


OPTIONAL = (
    "comm tid pid time cpu event period dso symoff addr misc tod flags data_src weight ins_lat iregs uregs insn "
    "insnlen data_page_size code_page_size ipc"
).split()
RECORDED = "-k monotonic -d -W --sample-cpu --data-page-size --code-page-size --intr-regs --user-regs"


@pytest.mark.needs("perf")
@pytest.mark.parametrize(
    "options", ["-e cpu-clock", "-e cpu-clock -g", "-e page-faults -c 3", "-e page-faults -c 3 -g"])
def test_any_choice_of_fields_agrees_with_perf_report(options, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("DEBUGINFOD_URLS", "")
    # `a` is also a hexadecimal number, and is padded like an address.
    program, data = native.build(tmp_path / "a", "-g"), tmp_path / "perf.data"
    command = ["perf", "record", "--no-bpf-event", "-B", *f"{RECORDED} {options}".split(),
               "-o", data, program, "3000000"]
    if subprocess.run(command, capture_output=True).returncode:
        pytest.skip("perf may not record this here")
    expected = Counter()
    report = ["--stdio", "--no-children", "-g", "none", "-t", "|", "-F", "sample,sym", "-s", "sym"]
    for line in native.output("perf", "report", "-i", data, *report).splitlines():
        if line.strip() and not line.startswith("#"):
            count, name = line.split("|")[0], line.split("] ", 1)[1].strip()
            expected["[unknown]" if name.startswith("0x") else name] += int(count)
    draw = random.Random(options)
    choices = [[], OPTIONAL, [*OPTIONAL, "srcline", "srccode"], *(draw.sample(OPTIONAL, size) for size in (1, 2, 4, 9))]
    for fields in choices:
        text = native.output("perf", "script", "-i", data, "--no-inline", "-F", ",".join(["ip", "sym", *fields]))
        document = ask("top", "--metric", "samples", "-", stdin=text.encode())
        found = sum((Counter({function["name"]: function["self"]}) for function in document["functions"]), Counter())
        assert (found, document["warnings"]) == (expected, []), fields


@pytest.mark.parametrize(
    "header, metric, total", [("", "samples", 2), ("app ", "samples", 2), ("      1000 ", "period", 2000)])
def test_headers_with_few_fields_or_none(header, metric, total):
    document = ask("top", "-", stdin=(header + STACK + "\n").encode() * 2)
    assert (document["metric"], document["warnings"]) == (metric, [])
    assert figures(document) == {"hot": (total, total), "main": (0, total)}
