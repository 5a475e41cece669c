"""Writes perf.data as perf_event_open(2) and perf's perf.data-file-format.txt lay it out."""

import struct

KERNEL, USER = 1, 2
KERNEL_MARK, USER_MARK = 2**64 - 128, 2**64 - 512
IP, TID, TIME, CALLCHAIN, PERIOD, BRANCH_STACK, IDENTIFIER = 1, 2, 4, 32, 256, 2048, 65536
RAW, BPF_OUTPUT = 1024, 10
ROUND = struct.pack("<IHH", 68, 0, 8)


def record(kind, misc, body):
    return struct.pack("<IHH", kind, misc, len(body) + 8) + body


def padded(text):
    return text.encode() + bytes(8 - len(text.encode()) % 8)


def attr(config, more_fields=0, branches=0):
    """A software event with sample_id_all. Its id is its config plus 1."""
    fields = IDENTIFIER | IP | TID | TIME | PERIOD | CALLCHAIN | more_fields
    return struct.pack("<IIQQQQQ24xQ", 1, 80, config, 1000, fields, 0, 1 << 18, branches)


def stamped(kind, misc, body, time):
    return record(kind, misc, body + struct.pack("<IIQQ", 0, 0, time, 1))


def comm(time, pid, name):
    return stamped(3, 0, struct.pack("<II", pid, pid) + padded(name), time)


def fork(time, pid, tid, parent):
    return stamped(7, 0, struct.pack("<IIIIQ", pid, parent, tid, parent, time), time)


def mmap(time, pid, start, size, path, offset=0):
    return stamped(10, USER, struct.pack("<IIQQQ32x", pid, pid, start, size, offset) + padded(str(path)), time)


def lost(time, count):
    return stamped(2, 0, struct.pack("<QQ", 1, count), time)


def sample(time, pid, *stack, tid=None, period=1000, config=0):
    chain = [USER_MARK, *stack]
    fields = (config + 1, stack[0], pid, tid or pid, time, period, len(chain), *chain)
    return record(9, USER, struct.pack(f"<QQIIQQQ{len(chain)}Q", *fields))


def off_cpu_event():
    """Its attribute and the record that names it, as perf 6.16 writes them (tools/perf/util/bpf_off_cpu.c)."""
    fields = IDENTIFIER | IP | TID | TIME | PERIOD | RAW
    name = record(78, 0, struct.pack("<QQ", 2, BPF_OUTPUT + 1) + padded("offcpu-time"))
    return struct.pack("<IIQQQQQ32x", 1, 80, BPF_OUTPUT, 1, fields, 0, 1 << 18), name


def off_cpu_sample(time, pid, *stack, waited):
    chain = [USER_MARK, *stack]
    raw = struct.pack(f"<IIQQ{len(chain)}QQ4x", pid, pid, waited, len(chain), *chain, 0)
    return record(9, KERNEL, struct.pack("<QQQQQI", BPF_OUTPUT + 1, 0, 0, time, 0, len(raw)) + raw)


def as_pipe(records, attrs=(attr(0),)):
    events = [record(64, 0, event + struct.pack("<Q", event[8] + 1)) for event in attrs]
    return b"PERFILE2" + struct.pack("<Q", 16) + b"".join(events + list(records))


def as_file(records, attrs=(attr(0),), host="demo"):
    ids = b"".join(struct.pack("<Q", event[8] + 1) for event in attrs)
    events = b"".join(event + struct.pack("<QQ", 104 + 8 * i, 8) for i, event in enumerate(attrs))
    data = b"".join(records)
    events_at = 104 + len(ids)
    data_at = events_at + len(events)
    name = struct.pack("<I", len(padded(host))) + padded(host)
    features = struct.pack("<QQ", data_at + len(data) + 16, len(name)) + name
    header = struct.pack("<8s6Q16xQ24x", b"PERFILE2", 104, 96, events_at, len(events), data_at, len(data), 1 << 3)
    return header + ids + events + data + features
