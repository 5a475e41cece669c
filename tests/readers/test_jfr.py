"""JFR's rules, on chunks whose content is known. test_jfr_live.py compares real recordings with the JDK's own tool."""

import struct

import pytest
from jfr_file import Chunk, every_kind, frame, latin1, number, stack, thread, utf16
from tool import FIXTURES, ask, figures, refusal, row, run, warning_codes

MAIN, ADD = "shop/Cart.main", "shop/Cart.add"
WORK = stack(MAIN, ADD)


def joined(*chunks):
    return b"".join(map(bytes, chunks))


def top(*chunks, options=()):
    return ask("top", "--limit", 0, *options, "-", stdin=joined(*chunks))


def total(chunk, metric):
    return top(chunk, options=["--metric", metric])["total"]


def selves(chunk, *options):
    return {name: cost for name, cost in figures(top(chunk, options=options), "self").items() if cost}


def test_the_small_fixture_is_what_the_writer_makes():
    assert (FIXTURES / "jfr" / "small.jfr").read_bytes() == every_kind()


def test_stacks_are_stored_from_the_leaf_up():
    document = top(Chunk().sample(MAIN, ADD, times=3).sample(MAIN))
    assert (document["format"], document["metric"], document["total"]) == ("jfr", "samples", 4)
    assert figures(document) == {"shop.Cart.add()": (3, 3), "shop.Cart.main()": (1, 4)}


def test_each_chunk_has_its_own_types_and_constants():
    reordered = {"jdk.ExecutionSample": "stackTrace:*jdk.types.StackTrace startTime:long"}
    document = top(Chunk().sample(ADD, times=2), Chunk(first_id=23, types=reordered).sample(MAIN, times=5))
    assert figures(document, "self") == {"shop.Cart.add()": 2, "shop.Cart.main()": 5}


def test_each_event_goes_to_its_metric_and_ticks_become_nanoseconds():
    chunk = Chunk(ticks_per_second=2_500_000_000).sample(MAIN, times=2)
    chunk.add("jdk.NativeMethodSample", WORK, times=3)
    chunk.add("jdk.CPUTimeSample", WORK, samplingPeriod=25_000_000).add("jdk.CPUTimeSample", samplingPeriod=5_000_000)
    chunk.add("profiler.WallClockSample", WORK, samples=1000).add("profiler.WallClockSample", WORK, samples=1)
    chunk.add("jdk.ObjectAllocationSample", WORK, weight=5 << 30)
    chunk.add("jdk.JavaMonitorEnter", WORK, duration=2500).add("profiler.NativeLock", WORK, duration=250)
    chunk.add("profiler.LiveObject", WORK, allocationSize=24).add("profiler.Malloc", WORK, address=-8, size=64)
    expected = {"cpu": 12e6, "samples": 2, "wall_samples": 1001, "alloc_space": 5 << 30, "lock_time": 1100,
                "native_samples": 3, "live_space": 24, "malloc_space": 64}
    assert {metric: total(chunk, metric) for metric in expected} == expected
    assert top(chunk)["metric"] == "cpu"


def test_the_default_is_not_a_time_that_only_a_part_of_the_run_has():
    waits = Chunk().add("jdk.JavaMonitorEnter", WORK, duration=9).sample(MAIN)
    timed = Chunk().sample(MAIN).add("jdk.CPUTimeSample", WORK, samplingPeriod=9)
    assert [top(waits)["metric"], top(timed, waits)["metric"]] == ["samples", "samples"]


def test_the_two_estimates_of_allocation_are_never_added():
    chunk = Chunk().add("jdk.ObjectAllocationSample", WORK, weight=7000)
    chunk.add("jdk.ObjectAllocationInNewTLAB", WORK, allocationSize=16, tlabSize=4096)
    chunk.add("jdk.ObjectAllocationOutsideTLAB", WORK, allocationSize=3000)
    assert total(chunk, "alloc_space") == 4096 + 3000


def test_parking_is_contention_only_on_a_lock():
    chunk = Chunk()
    for duration, name in [(1, "locks/ReentrantLock$NonfairSync"), (2, "locks/ReentrantReadWriteLock$FairSync"),
                           (4, "Semaphore$NonfairSync"), (8, "locks/StampedLock"), (16, "FutureTask"),
                           (32, "locks/AbstractQueuedSynchronizer$ConditionObject")]:
        chunk.add("jdk.ThreadPark", WORK, duration=duration, parkedClass="java/util/concurrent/" + name)
    assert total(chunk.add("jdk.ThreadPark", WORK, duration=64), "lock_time") == 15


def test_a_run_without_contention_counts_as_zero(write):
    def recording(name, waits):
        chunk = Chunk().setting("jdk.JavaMonitorEnter", "enabled", "true").sample(MAIN, times=1 + waits)
        return write(name, bytes(chunk.add("jdk.JavaMonitorEnter", WORK, duration=600, times=waits)))

    assert ask("top", "--mean", "--metric", "lock_time", "{", recording("a", 0), recording("b", 1), "}")["total"] == 300


@pytest.mark.parametrize("owner, name, descriptor, expected, file", [
    ("shop/Cart$Item", "<init>", "(J[Ljava/lang/String;)V", "shop.Cart$Item.<init>(long, String[])", "shop/Cart.java"),
    ("Main", "f", "(BCDFISZ[[I)[J", "Main.f(byte, char, double, float, int, short, boolean, int[][])", "Main.java"),
    ("a/B", "f", "(Ljava/util/Map$Entry;LTop;)I", "a.B.f(Map$Entry, Top)", "a/B.java"),
    ("a/B$$Job+0x00007f53c0008c28.715378067", "run", "()V", "a.B$$Job.run()", "a/B.java"),
    ("a/B$$Job.0x0000000045045c38", "run", "()V", "a.B$$Job.run()", "a/B.java"),
    ("jdk/proxy2/$Proxy41", "run", "()V", "jdk.proxy2.$Proxy41.run()", None),
])
def test_names_and_files(owner, name, descriptor, expected, file):
    (function,) = top(Chunk().sample(frame(owner, name, descriptor, hidden="0x" in owner)))["functions"]
    assert (function["name"], function["file"]) == (expected, file)


@pytest.mark.parametrize("owner, hidden", [
    ("shop/Cart$$Lambda$87+0x00007f53c0008c28.715378067", True),
    ("shop/Cart$$Lambda.0x0000000045045c38", True),
    ("shop/Cart$$Lambda$2.0x00007f9b84000c28", False),
    ("shop/Cart$$Lambda$2/1831932724", False),
    ("java/lang/invoke/LambdaForm$MH.0x00007f9b84000400", False),
    ("java/lang/invoke/DirectMethodHandle$Holder", False),
    ("java/lang/Thread", True),
])
def test_glue_is_left_out_and_its_cost_goes_to_the_caller(owner, hidden):
    glue = frame(owner, "run", hidden=hidden)
    document = top(Chunk().sample(MAIN, glue, ADD, times=2).sample(MAIN, glue))
    assert figures(document) == {"shop.Cart.add()": (2, 2), "shop.Cart.main()": (1, 3)}


def test_overloads_that_differ_only_in_packages_stay_apart():
    chunk = Chunk().sample(frame("a/B", "f", "(Ljava/util/Date;)V"), times=2)
    chunk.sample(frame("a/B", "f", "(Ljava/sql/Date;)V"))
    assert [(f["name"], f["self"]) for f in top(chunk)["functions"]] == [("a.B.f(Date)", 2), ("a.B.f(Date)", 1)]


def test_native_frames_have_modules():
    chunk = Chunk()
    for owner, name, descriptor in [("libjvm.so", "os::malloc", "()L;"), ("", "/usr/lib/libz.so.1", "()L;"),
                                    ("", "do_futex", "(Lk;)L;"), ("", "itable stub", "()L;")]:
        chunk.sample(frame(owner, name, descriptor), frame("libasyncProfiler.so", "malloc_hook", "()L;"))
    assert figures(top(chunk), "module", "self") == {"os::malloc": ("libjvm.so", 1), "[libz.so.1]": ("libz.so.1", 1),
                                                     "do_futex": ("[kernel]", 1), "itable stub": ("[JVM]", 1)}


def test_lines_except_unknown_ones_and_those_of_bridges():
    chunk = Chunk().sample(frame("a/B", "f", line=7), times=4).sample(frame("a/B", "f", line=-1), times=2)
    chunk.sample(frame("a/B", "g", line=3, modifiers=0x1041))
    lines = top(chunk, options=["--by", "line"])["functions"]
    assert [(line["line"], line["self"]) for line in lines] == [(7, 4), (None, 2), (None, 1)]


def test_strings_in_every_encoding():
    chunk = Chunk()
    pooled = b"\2" + number(chunk.constant("java.lang.String", "pooled"))
    for index, name in enumerate(["naïve", utf16("büro 🧾"), latin1("café"), pooled]):
        chunk.sample(MAIN, on=thread(name, index + 1))
    assert selves(chunk, "--by", "thread") == {"naïve": 1, "büro 🧾": 1, "café": 1, "pooled": 1}


def test_virtual_threads_share_a_name():
    chunk = Chunk().sample(MAIN, on=thread("", 0, 31)).sample(MAIN, on=thread("", 0, 32))
    assert selves(chunk, "--by", "thread") == {"virtual": 2}


def test_labels():
    chunk = Chunk().add("profiler.WallClockSample", WORK, samples=9, state="STATE_SLEEPING")
    chunk.add("profiler.WallClockSample", WORK, samples=1, state="STATE_RUNNABLE")
    for name, weight in [("[[J", 8), ("[Ljava/lang/String;", 16), ("shop/Cart$Item", 32)]:
        chunk.add("jdk.ObjectAllocationSample", WORK, objectClass=name, weight=weight)
    assert selves(chunk, "--label", "state=STATE_RUNNABLE") == {"shop.Cart.add()": 1}
    assert selves(chunk, "--metric", "alloc_space", "--by", "label:class") == {
        "long[][]": 8, "java.lang.String[]": 16, "shop.Cart$Item": 32}


def test_times_follow_each_chunks_own_clock():
    first = Chunk(ticks_per_second=1000).sample(MAIN, startTime=100).sample(ADD, startTime=900)
    second = Chunk(start_s=1).sample(ADD, startTime=2 * 10**8).sample(MAIN, startTime=8 * 10**8)
    assert figures(top(first, second, options=["--from", "0.5s", "--to", "1.5s"]), "self") == {"shop.Cart.add()": 2}


def test_a_batch_of_wall_samples_is_spread_over_its_span():
    chunk = Chunk().add("profiler.WallClockSample", WORK, samples=100, timeSpan=10**9)
    assert top(chunk, options=["--to", "0.25s"])["total"] == 25


@pytest.mark.parametrize("name, slow, fast", [("period", "20 ms", "10 ms"), ("interval", "4000000", "2000000")])
def test_sides_with_different_periods_are_scaled(write, name, slow, fast):
    base, head = (write(period, bytes(Chunk().setting("jdk.ExecutionSample", name, period).sample(MAIN, times=count)))
                  for period, count in [(slow, 100), (fast, 200)])
    document = ask("diff", base, head)
    assert row(document, "shop.Cart.main()")["delta"]["self"] == 0 and warning_codes(document) == ["not-comparable"]


def test_chunks_with_different_periods_get_a_warning():
    chunks = [Chunk().setting("jdk.ExecutionSample", "period", period).sample(MAIN) for period in ("10 ms", "1 s")]
    (warning,) = top(*chunks)["warnings"]
    assert warning["code"] == "not-comparable" and "every 10 ms in some chunks and every 1000 ms" in warning["message"]


@pytest.mark.parametrize("whole, codes", [(9, ["broken-stacks"]), (99, [])])
def test_truncated_stacks_are_marked(whole, codes):
    document = top(Chunk().sample(MAIN, times=whole).add("jdk.ExecutionSample", stack(ADD, truncated=True)))
    assert (figures(document)["[truncated]"], warning_codes(document)) == ((0, 1), codes)


def test_an_event_without_a_stack_counts_in_the_overall_total_only():
    document = top(Chunk().sample(MAIN).add("jdk.ExecutionSample"))
    assert (document["total"], figures(document), warning_codes(document)) == (2, {"shop.Cart.main()": (1, 1)}, [])


@pytest.mark.parametrize("trace", [77, {"frames": [{"method": 77}]}])
@pytest.mark.parametrize("whole, codes", [(1, ["broken-stacks", "damaged"]), (19, ["broken-stacks"]), (99, [])])
def test_missing_constants_are_damage_if_they_are_many(trace, whole, codes):
    document = top(Chunk().sample(MAIN, times=whole).add("jdk.ExecutionSample", trace))
    assert (document["total"], warning_codes(document)) == (whole + 1, codes)


def test_a_wait_that_began_in_an_earlier_chunk_is_no_damage():
    chunk = Chunk().add("jdk.JavaMonitorEnter", WORK, duration=30)
    chunk.add("jdk.JavaMonitorEnter", 77, startTime=-5, duration=10)
    document = top(chunk)
    assert (document["total"], warning_codes(document)) == (40, ["broken-stacks"])
    assert "25% of its 'lock_time'" in document["warnings"][0]["message"]


@pytest.mark.parametrize("first_mb, first_s, later_samples, codes", [
    (300, 0, 10, ["earlier-allocations"]), (20, 0, 10, []), (300, 0, 1000, []), (300, 1, 10, []),
])
def test_a_first_allocation_sample_that_outweighs_the_rest(first_mb, first_s, later_samples, codes):
    def add(weight_mb, seconds, times=1):
        chunk.add("jdk.ObjectAllocationSample", WORK, times, weight=weight_mb * 10**6, startTime=int(seconds * 1e9))

    chunk = Chunk(length_s=3)
    add(first_mb, first_s)
    add(10, first_s + 0.5, later_samples)
    document = top(chunk)
    assert (document["total"], warning_codes(document)) == ((first_mb + 10 * later_samples) * 10**6, codes)


@pytest.mark.parametrize("kind, values, codes", [
    ("jdk.CPUTimeSamplesLost", {"lostSamples": 1}, []),
    ("jdk.CPUTimeSamplesLost", {"lostSamples": 20}, ["lost-samples"]),
    ("jdk.DataLoss", {"amount": 512}, ["lost-samples"]),
])
def test_losses(kind, values, codes):
    chunk = Chunk().add("jdk.CPUTimeSample", WORK, samplingPeriod=1, times=200)
    assert warning_codes(top(chunk.add(kind, **values))) == codes


WHOLE = bytes(Chunk().sample(MAIN, times=3))


def patched(offset, replacement):
    return WHOLE[:offset] + replacement + WHOLE[offset + len(replacement):]


@pytest.mark.parametrize("size", [1, 4, 67, 68, 500, len(WHOLE) - 1])
def test_a_cut_keeps_the_chunks_before_it_and_fails_the_gate(write, size):
    document = top(WHOLE, WHOLE[:size])
    assert (document["total"], warning_codes(document)) == (3, ["cut-short"])
    assert run("check", write("base", WHOLE * 2), write("head", WHOLE + WHOLE[:size]), status=None).returncode > 1


def test_an_unfinished_chunk_is_read_up_to_its_last_flush():
    document = top(patched(64, b"\7"), b"\x09\x65 half an event")
    assert (document["total"], warning_codes(document)) == (3, ["cut-short"])


def test_other_bytes_after_a_chunk_are_damage():
    document = top(WHOLE, bytes(4096), WHOLE)
    assert (document["total"], warning_codes(document)) == (3, ["damaged"])


@pytest.mark.parametrize("data, message", [
    (WHOLE[:-1], "offset 0: the file ends in the middle of this chunk"),
    (patched(4, b"\0\0\0\x09"), "offset 4: expected JFR version 1 or 2, as OpenJDK writes, found 0.9"),
    (patched(24, bytes(8)), "offset 0: this chunk was never finished"),
    (patched(24, struct.pack(">Q", len(WHOLE))), "offset 0: expected a chunk's header"),
    (patched(56, bytes(8)), "offset 0: expected a chunk's header"),
    (patched(24, struct.pack(">Q", 68)), "offset 68: expected the metadata"),
    (WHOLE + patched(68, bytes(9)), f"offset {len(WHOLE) + 68}: expected an event whose size fits its chunk"),
    (patched(73, b"\xff" * 4), "offset 68: expected an event whose fields fit its size"),
    (bytes(Chunk(types={"a.B": "field:a.Missing"})), "declares the class of each field"),
    (bytes(Chunk().setting("jdk.ExecutionSample", "period", "10 ms")), "holds no cost"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_faults_name_their_place(data, message):
    assert message in refusal("top", "-", stdin=data)


@pytest.mark.parametrize("ending, total, codes", [
    (b"", 21, []),
    (WHOLE[:-1], 21, ["cut-short"]),
    (bytes(100) + WHOLE, 21, ["damaged"]),
    (patched(24, bytes(8)) + WHOLE, 21, ["cut-short"]),
    (patched(64, b"\7") + WHOLE, 27, ["cut-short"]),
    (patched(64, b"\7") + b"half an event", 24, ["cut-short"]),
], ids=["whole", "cut", "zeros", "no metadata", "unfinished in the middle", "unfinished at the end"])
def test_threads_read_chunks_as_one_thread_does(write, ending, total, codes):
    chunks = [Chunk(first_id=20 + n, start_s=n).sample(MAIN, f"shop/Cart.step{n}", times=n) for n in range(1, 7)]
    path = write("many.jfr", joined(*chunks) + ending)
    alone, together = (ask("top", "--limit", 0, "--jobs", jobs, path) for jobs in (1, 4))
    assert together == alone
    assert (together["total"], warning_codes(together)) == (total, codes)
    assert row(together, "shop.Cart.step5()")["self"] == 5


def test_threads_report_the_first_faulty_chunk(write):
    path = write("faulty.jfr", WHOLE + patched(73, b"\xff" * 4) + patched(56, bytes(8)) + WHOLE)
    assert f"offset {len(WHOLE) + 68}: expected an event whose fields fit" in refusal("top", "--jobs", 4, path)


@pytest.mark.parametrize("fields", ["", " mark:boolean", " note:java.lang.String"])
def test_frames_of_any_size_and_layout_stay_apart(fields):
    """The filler comes first and takes 1 to 9 bytes, so the line falls in every part of a frame."""
    chunk = Chunk(types={"jdk.types.StackFrame": "filler:long method:*jdk.types.Method lineNumber:int" + fields})
    fillers = [1 << 7 * size for size in range(9)] + [-1]
    for filler in fillers:
        for line in (1, 1 + (1 << 14), 1 + (1 << 15)):
            chunk.sample(MAIN, frame("shop/Cart", "add", line=line) | {"filler": filler})
    rows = top(chunk, options=["--by", "line"])["functions"]
    assert {each["line"]: each["self"] for each in rows if each["self"]} == {1: 10, 16385: 10, 32769: 10}


def test_stacks_that_share_their_start_within_and_across_batches():
    """Each of the 2^7 paths through seven choices is sampled once, so half of the samples pass through each choice."""
    chunk = Chunk()
    for path in range(128):
        chunk.sample(*(f"shop/Cart.{'ab'[path >> level & 1]}{level}" for level in range(7)))
    assert figures(top(chunk, chunk), "total") == {f"shop.Cart.{c}{level}()": 128 for c in "ab" for level in range(7)}


def test_a_type_that_holds_itself_is_refused():
    chunk = Chunk(types={"a.Loop": "again:a.Loop"}).sample(MAIN)
    chunk.pools["a.Loop"] = {b"\0": 1}
    assert "a checkpoint whose constants fill its size" in refusal("top", "-", stdin=bytes(chunk))
