"""Drives a headless Firefox through Marionette, its own remote protocol."""

import json
import socket
import subprocess
import tempfile
import time
from pathlib import Path

from browser import PATIENCE_SECONDS, Browser

# With port 0 it picks a free one, and writes that into its profile. Without DNS it reaches no other host.
PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True}

# WebDriver's characters for the keys that have none.
KEYS = dict(
    Tab="\ue004", Enter="\ue006", Escape="\ue00c",
    ArrowLeft="\ue012", ArrowUp="\ue013", ArrowRight="\ue014", ArrowDown="\ue015",
)

WATCH_ERRORS = """['error', 'unhandledrejection'].forEach((kind) => addEventListener(kind, (event) =>
    document.documentElement.setAttribute('data-problem', event.message || event.reason)))"""


class Firefox(Browser):
    def __init__(self):
        super().__init__()
        self._profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        folder = Path(self._profile.name)
        lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items())
        (folder / "user.js").write_text("".join(lines))
        command = ["env", f"HOME={folder}", "firefox-esr", "--headless", "--marionette", "--profile", folder]
        self._process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        port, deadline = folder / "MarionetteActivePort", time.monotonic() + PATIENCE_SECONDS
        while not (port.exists() and port.read_text()):
            assert self._process.poll() is None and time.monotonic() < deadline, "Firefox does not start"
            time.sleep(0.1)
        self._stream = socket.create_connection(("127.0.0.1", int(port.read_text())), PATIENCE_SECONDS).makefile("rwb")
        self._receive()
        self.call("NewSession")
        self.call("SetWindowRect", width=1366, height=985)  # with its own bars

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.terminate()
        self._process.wait(PATIENCE_SECONDS)
        self._profile.cleanup()

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1).strip(b":"), b""))
        return json.loads(self._stream.read(int(length)))

    def call(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert not error, f"{command} {parameters}: {error['message']}"
        return result

    def evaluate(self, expression):
        script = f"return Promise.all([{expression}, document.documentElement.getAttribute('data-problem')])"
        value, problem = self.call("ExecuteScript", script=script, args=[])["value"]
        self.problems = [problem] if problem else []
        return value

    def open(self, path, suffix=""):
        for url in ("about:blank", path.resolve().as_uri() + suffix):
            self.call("Navigate", url=url)
        self.evaluate(WATCH_ERRORS)

    def _perform(self, device, *steps):
        self.call("PerformActions", actions=[dict(type=device, id=device, actions=steps)])

    def move(self, x, y):
        self._perform("pointer", dict(type="pointerMove", x=round(x), y=round(y)))

    def drag(self, x, y, to_x):
        start, end = (dict(type="pointerMove", x=round(at), y=round(y)) for at in (x, to_x))
        self._perform("pointer", start, dict(type="pointerDown", button=0), end, dict(type="pointerUp", button=0))

    def press(self, *keys):
        steps = [dict(type=kind, value=KEYS.get(key, key)) for key in keys for kind in ("keyDown", "keyUp")]
        self._perform("key", *steps)
