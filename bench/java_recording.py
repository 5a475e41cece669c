"""A large JFR file, from a real JVM. Its threads walk a made-up call graph, so that most samples have a stack of their own."""

import random
import shutil
import subprocess
from pathlib import Path

CLASSES = 40
METHODS = 25

MAIN = """
public class Service {
    static long spin(long seed) {
        for (int i = 0; i < 20000; i++) seed = seed * 31 + (seed >>> 17);
        return seed;
    }

    public static void main(String[] args) throws Exception {
        var recording = new jdk.jfr.Recording();
        recording.enable("jdk.ExecutionSample").withPeriod(java.time.Duration.ofMillis(1));
        recording.start();
        for (int i = 0; i < 5; i++) {
            new Thread(() -> {
                for (var random = new java.util.Random(); ;) Part0.step0(random.nextLong(), 10 + random.nextInt(70));
            }).start();
        }
        while (recording.getSize() < Long.parseLong(args[1])) Thread.sleep(100);
        recording.dump(java.nio.file.Path.of(args[0]));
        System.exit(0);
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
            "if (depth == 0) return Service.spin(path);\n"
            f"if ((path & 7) == 0) return {call()};\nreturn {call()};\n}}\n"
        )

    return MAIN + "".join(f"class Part{part} {{\n{''.join(map(method, range(METHODS)))}}}\n" for part in range(CLASSES))


def record_java(folder: Path, size: int = 49_000_000) -> None:
    """It ends with the chunk that passes `size`."""
    recording, classes = folder / "recorded.jfr", folder / "java"
    if recording.exists() or not shutil.which("javac"):
        return
    classes.mkdir(exist_ok=True)
    (classes / "Service.java").write_text(program())
    subprocess.run(["javac", "Service.java"], cwd=classes, check=True)
    options = "-XX:FlightRecorderOptions:stackdepth=2048,maxchunksize=10M"
    subprocess.run(["java", options, "-cp", str(classes), "Service", str(recording), str(size)], check=True)
