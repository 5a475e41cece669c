"""A large JFR file of walks through a made-up call graph.

The JVM's sampler would take many minutes to write so much. So the program takes its own stacks, as events that are then
renamed to execution samples.
"""

import random
import shutil
import subprocess
from pathlib import Path

CLASSES = 40
METHODS = 25

MAIN = """
public class Service {
    @jdk.jfr.Name("app.ExecutionSample")
    static class Sample extends jdk.jfr.Event {}

    static long leaf(long path) {
        new Sample().commit();
        return path;
    }

    public static void main(String[] args) throws Exception {
        var recording = new jdk.jfr.Recording();
        recording.start();
        var random = new java.util.Random(1);
        for (int i = 1; recording.getSize() < Long.parseLong(args[1]); i++) {
            // Half of the samples come from a hundred hot stacks.
            var path = new java.util.Random(random.nextBoolean() ? random.nextInt(100) : random.nextLong());
            Part0.step0(path.nextLong(), 10 + path.nextInt(70));
            if (i % 40_000 == 0) try (var other = new jdk.jfr.Recording()) { other.start(); } // ends the chunk
        }
        recording.dump(java.nio.file.Path.of(args[0]));
    }
}
"""


def program() -> str:
    draw = random.Random(1)

    def call() -> str:
        return f"Part{draw.randrange(CLASSES)}.step{draw.randrange(METHODS)}(Long.rotateRight(path, 3), depth - 1)"

    def method(index: int) -> str:
        return (
            f"static long step{index}(long path, int depth) {{\n"
            "if (depth == 0) return Service.leaf(path);\n"
            f"if ((path & 7) == 0) return {call()};\nreturn {call()};\n}}\n"
        )

    return MAIN + "".join(f"class Part{part} {{\n{''.join(map(method, range(METHODS)))}}}\n" for part in range(CLASSES))


def record_java(folder: Path, size: int = 48_000_000) -> None:
    """It ends with the chunk that passes `size`."""
    recording, classes = folder / "recorded.jfr", folder / "java"
    if recording.exists() or not shutil.which("javac"):
        return
    classes.mkdir(exist_ok=True)
    (classes / "Service.java").write_text(program())
    subprocess.run(["javac", "Service.java"], cwd=classes, check=True)
    options = "-XX:FlightRecorderOptions:stackdepth=2048"
    subprocess.run(["java", options, "-cp", str(classes), "Service", str(recording), str(size)], check=True)
    data = recording.read_bytes().replace(b"jdk.ExecutionSample", b"old.ExecutionSample")
    recording.write_bytes(data.replace(b"app.ExecutionSample", b"jdk.ExecutionSample"))
