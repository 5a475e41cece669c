"""Commands on one store, and small things to put into it."""

import contextlib
import http.server
import ssl
import subprocess
import threading
from dataclasses import dataclass

import tool


@dataclass
class Store:
    place: str

    @property
    def database(self):
        return self.place.rpartition("/")[2]

    def run(self, command, *args, **options):
        return tool.run(command, "--store", self.place, *args, **options)

    def ask(self, command, *args, **options):
        return tool.ask(command, "--store", self.place, *args, **options)

    def refusal(self, command, *args, **options):
        return tool.refusal(command, "--store", self.place, *args, **options)

    def add(self, *args, **options):
        """What it says."""
        return self.run("store", "add", *args, **options).err

    def add_cost(self, cost, *args):
        """A run whose total tells it from the others."""
        return self.add("-", *args, stdin=f"main;work {cost}\n".encode())

    def total(self, selector, *args):
        return self.ask("top", selector, *args)["total"]

    def runs(self, *selector):
        return self.ask("store", "list", *selector)["runs"]


def git(*args):
    identity = ["-c", "user.name=test", "-c", "user.email=test@profdiff.invalid"]
    return subprocess.run(["git", *identity, *args], check=True, capture_output=True, text=True).stdout.strip()


def make_commits(count):
    """Makes the current directory a repository, and gives its commits, oldest first."""
    git("init", "-q", "-b", "main")
    for number in range(count):
        git("commit", "-q", "--allow-empty", "-m", str(number))
    return git("rev-list", "--reverse", "HEAD").split()


@contextlib.contextmanager
def serving(answer, tls=None):
    """The port of a server on loopback that hands each request to `answer`."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            with contextlib.suppress(OSError):
                answer(self)

        do_POST = do_PUT = do_PATCH = do_GET

        def body(self):
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))

        def reply(self, body, status=200, **headers):
            """Without a length, the answer ends where the connection does."""
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name.replace("_", "-"), value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()


def make_certificate(directory):
    """(A server's TLS context, the file that makes a client trust it.)"""
    key, certificate = directory / "key.pem", directory / "certificate.pem"
    subject = ["-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1"]
    command = ["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-keyout", key, "-out", certificate]
    subprocess.run([*command, *subject], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return context, str(certificate)
