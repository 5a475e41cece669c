"""Writes JFR chunks, for the cases that no JVM makes on demand. test_jfr_live.py has the JDK's own tool read one."""

import struct

START_NS = 1_800_000_000_000_000_000
PRIMITIVES = ["long", "int", "boolean", "float", "double", "java.lang.String"]
EVENT = "startTime:long eventThread:*java.lang.Thread stackTrace:*jdk.types.StackTrace "
SAMPLE = EVENT.replace("eventThread", "sampledThread") + "state:*jdk.types.ThreadState "
WAIT = EVENT.replace("eventThread", "duration:long eventThread")

# A star marks a field that holds a constant's id, and brackets an array.
VALUES = {
    "jdk.types.Symbol": "string:java.lang.String",
    "jdk.types.ThreadState": "name:java.lang.String",
    "java.lang.Class": "name:*jdk.types.Symbol modifiers:int",
    "java.lang.Thread": "osName:java.lang.String osThreadId:long javaName:java.lang.String javaThreadId:long",
    "jdk.types.Method": "type:*java.lang.Class name:*jdk.types.Symbol descriptor:*jdk.types.Symbol modifiers:int "
    "hidden:boolean",
    "jdk.types.StackFrame": "method:*jdk.types.Method lineNumber:int bytecodeIndex:int",
    "jdk.types.StackTrace": "truncated:boolean frames:[]jdk.types.StackFrame",
}
EVENTS = {
    "jdk.ExecutionSample": SAMPLE,
    "jdk.NativeMethodSample": SAMPLE,
    "profiler.WallClockSample": SAMPLE + "samples:int timeSpan:long",
    "jdk.CPUTimeSample": EVENT + "failed:boolean samplingPeriod:long",
    "jdk.ObjectAllocationSample": EVENT + "objectClass:*java.lang.Class weight:long",
    "jdk.ObjectAllocationInNewTLAB": EVENT + "objectClass:*java.lang.Class allocationSize:long tlabSize:long",
    "jdk.ObjectAllocationOutsideTLAB": EVENT + "objectClass:*java.lang.Class allocationSize:long",
    "jdk.JavaMonitorEnter": WAIT + "monitorClass:*java.lang.Class",
    "jdk.ThreadPark": WAIT + "parkedClass:*java.lang.Class",
    "profiler.NativeLock": WAIT + "address:long",
    "profiler.LiveObject": EVENT + "objectClass:*java.lang.Class allocationSize:long",
    "profiler.Malloc": EVENT + "address:long size:long",
    "jdk.ActiveSetting": "startTime:long id:long name:java.lang.String value:java.lang.String",
    "jdk.JVMInformation": "startTime:long load:float uptime:double javaArguments:java.lang.String",
    "jdk.CPUTimeSamplesLost": "startTime:long lostSamples:int",
    "jdk.DataLoss": "startTime:long amount:long",
}


def number(value):
    value %= 1 << 64
    encoded = b""
    while value > 0x7F and len(encoded) < 8:
        encoded += bytes([value & 0x7F | 0x80])
        value >>= 7
    return encoded + bytes([value])


def counted(items):
    return number(len(items)) + b"".join(items)


def utf8(text):
    return b"\3" + number(len(text.encode())) + text.encode()


def utf16(text):
    return b"\4" + counted([number(unit) for (unit,) in struct.iter_unpack("<H", text.encode("utf-16-le"))])


def latin1(text):
    return b"\5" + number(len(text)) + text.encode("latin-1")


def sized(type_id, content):
    """With its size padded to four bytes, as the JDK does."""
    content = number(type_id) + content
    size = len(content) + 4
    return bytes([size & 0x7F | 0x80, size >> 7 & 0x7F | 0x80, size >> 14 & 0x7F | 0x80, size >> 21]) + content


def frame(owner, name, descriptor="()V", line=0, hidden=False, modifiers=0):
    method = {"type": owner, "name": name, "descriptor": descriptor, "hidden": hidden, "modifiers": modifiers}
    return {"method": method, "lineNumber": line}


def stack(*frames, truncated=False):
    """From the root on. A frame may be given as `shop/Cart.add`."""
    frames = [frame(*each.split(".")) if isinstance(each, str) else each for each in frames]
    return {"frames": frames[::-1], "truncated": truncated}


def thread(name, os_id=1, java_id=1):
    return {"osName": name, "osThreadId": os_id, "javaName": name, "javaThreadId": java_id}


class Chunk:
    """In a value, bytes stand as they are, and a constant is given by its content, or by a number for its id."""

    def __init__(self, first_id=20, ticks_per_second=10**9, start_s=0, length_s=1, types=None):
        self.types = {**dict.fromkeys(PRIMITIVES, ""), **VALUES, **EVENTS, **(types or {})}
        self.ids = {name: first_id + index for index, name in enumerate(self.types)}
        self.clock = (START_NS + start_s * 10**9, length_s * 10**9, 0, ticks_per_second)
        self.pools = {}
        self.events = []

    def fields(self, name):
        return [field.split(":") for field in self.types[name].split()]

    def constant(self, kind, value):
        content = self.encode(kind, value)
        pool = self.pools.setdefault(kind, {})
        return pool.setdefault(content, len(pool) + 1)

    def encode(self, kind, value):
        if kind.startswith("*"):
            return number(value if isinstance(value, int) else 0 if value is None else self.constant(kind[1:], value))
        if kind.startswith("[]"):
            return counted([self.encode(kind[2:], item) for item in value or []])
        if kind == "java.lang.String":
            return value if isinstance(value, bytes) else b"\0" if value is None else utf8(value)
        if kind in ("float", "double"):
            return struct.pack(">" + kind[0], value or 0)
        if kind in PRIMITIVES:
            return number((value or 0) % (1 << 32 if kind == "int" else 1 << 64))
        value = value if isinstance(value, dict) else {self.fields(kind)[0][0]: value}
        return b"".join(self.encode(inner, value.get(name)) for name, inner in self.fields(kind))

    def add(self, kind, trace=None, times=1, on=thread("main"), **values):
        values = {"stackTrace": trace, "eventThread": on, "sampledThread": on, **values}
        self.events += [sized(self.ids[kind], self.encode(kind, values))] * times
        return self

    def sample(self, *frames, **options):
        return self.add("jdk.ExecutionSample", stack(*frames), **options)

    def setting(self, kind, name, value):
        return self.add("jdk.ActiveSetting", id=self.ids[kind], name=name, value=value)

    def metadata(self):
        strings = {}

        def listed(text):
            return number(strings.setdefault(str(text), len(strings)))

        def element(tag, attributes, children=()):
            pairs = [listed(key) + listed(value) for key, value in attributes.items()]
            return listed(tag) + counted(pairs) + counted(children)

        def field(name, kind):
            flags = {"constantPool": "true"} if kind[0] == "*" else {"dimension": 1} if kind[0] == "[" else {}
            return element("field", {"name": name, "class": self.ids.get(kind.lstrip("*[]"), 9999), **flags})

        def declaration(name):
            flags = {"superType": "jdk.jfr.Event"} if name in EVENTS else {}
            flags |= {"simpleType": "true"} if len(self.fields(name)) == 1 else {}
            fields = [field(*each) for each in self.fields(name)]
            return element("class", {"id": self.ids[name], "name": name, **flags}, fields)

        classes = element("metadata", {}, [declaration(name) for name in self.types])
        root = element("root", {}, [classes, element("region", {"locale": "en", "gmtOffset": 0})])
        return sized(0, b"\0\0" + number(self.ids["long"]) + counted([utf8(text) for text in strings]) + root)

    def checkpoint(self):
        pools = [
            number(self.ids[kind]) + counted([number(key) + content for content, key in pool.items()])
            for kind, pool in self.pools.items()
        ]
        return sized(1, b"\0\0\0\1" + counted(pools))

    def __bytes__(self):
        events, checkpoint, metadata = b"".join(self.events), self.checkpoint(), self.metadata()
        checkpoint_at = 68 + len(events)
        metadata_at = checkpoint_at + len(checkpoint)
        size = metadata_at + len(metadata)
        header = struct.pack(">4sHH7QI", b"FLR\0", 2, 1, size, checkpoint_at, metadata_at, *self.clock, 1)
        return header + events + checkpoint + metadata


def every_kind():
    """The fixture `small.jfr`, which is short enough for the fuzzer to take whole."""
    main = frame("shop/Cart", "main", "([Ljava/lang/String;)V", line=5)
    proxy = frame("shop/Cart$$Lambda$7+0x00007f53c0008c28.715378067", "run", hidden=True, line=-1)
    add = stack(main, proxy, frame("shop/Cart", "lambda$main$0", "(JI)V", line=9))
    chunk = Chunk(ticks_per_second=2 * 10**9).setting("jdk.ExecutionSample", "period", "10 ms")
    chunk.add("jdk.JVMInformation", javaArguments="shop.Cart 3")
    for step in range(3):
        chunk.add("jdk.ExecutionSample", add, startTime=step * 10**8, state="STATE_RUNNABLE")
    chunk.sample(main, frame("libc.so.6", "memcpy", "()L;"), on=thread(utf16("bücher"), 2), state="STATE_RUNNABLE")
    chunk.add("jdk.ObjectAllocationSample", add, objectClass="[J", weight=4096)
    chunk.add("jdk.ThreadPark", add, parkedClass="java/util/concurrent/Semaphore$NonfairSync", duration=10**6)
    return bytes(chunk) + bytes(Chunk(first_id=200, start_s=1).sample(main, state="STATE_RUNNABLE"))
