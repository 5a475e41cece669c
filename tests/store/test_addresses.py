"""http:// and https:// operands, from servers on loopback."""

import base64
import contextlib
import lzma
import os
import subprocess
import threading
import time

import pytest
import tool
from clickhouse_server import free_port
from stores import make_certificate, serving
from tool import FIXTURES, ask, refusal

GO_SERVER = """package main

import ("fmt"; "net"; "net/http"; _ "net/http/pprof")

var sink int

//go:noinline
func spin() { for { sink++ } }

func main() {
    listener, _ := net.Listen("tcp", "127.0.0.1:0")
    fmt.Println(listener.Addr())
    go spin()
    http.Serve(listener, nil)
}
"""


@contextlib.contextmanager
def site(answer):
    with serving(answer) as port:
        yield f"http://127.0.0.1:{port}"


def fixtures(request):
    body = (FIXTURES / request.path[1:].partition("?")[0]).read_bytes()
    request.reply(body, Content_Length=len(body))


@pytest.mark.parametrize("name", ["pprof/go-cpu.pb.gz", "perf-data/file.data", "sleepy/threads-0.92.sleepy"])
def test_an_address_reads_like_the_file(name):
    with site(fixtures) as address:
        assert ask("top", f"{address}/{name}")["functions"] == ask("top", FIXTURES / name)["functions"]


@pytest.mark.needs("go")
def test_gos_own_server(write, tmp_path):
    """It refuses a second profile while it takes one."""
    subprocess.run(["go", "build", "-o", "server", write("main.go", GO_SERVER)], check=True,
                   env={**os.environ, "CGO_ENABLED": "0", "GOCACHE": str(tmp_path.parent / "go-cache")})
    with subprocess.Popen(["./server"], stdout=subprocess.PIPE, text=True) as server:
        try:
            profiles = f"http://{server.stdout.readline().strip()}/debug/pprof"
            document = ask("top", "-j2", *[f"{profiles}/profile?seconds=1"] * 2)
            assert "status 404" in refusal("top", f"{profiles}/nothing")
        finally:
            server.kill()
    assert (document["runs"], document["functions"][0]["name"]) == (2, "main.spin")


def test_storing_fetches_once_and_keeps_no_query(sqlite):
    paths = []
    with site(lambda request: (paths.append(request.path), fixtures(request))) as address:
        sqlite.add(f"{address}/pprof/go-cpu.pb.gz?token=secret")
    assert len(paths) == 1
    assert [(run["host"], run["name"]) for run in sqlite.runs()] == [(address[7:], "/pprof/go-cpu.pb.gz")]
    assert sqlite.ask("top", "store:", "--by", "line") == ask("top", FIXTURES / "pprof/go-cpu.pb.gz", "--by", "line")


@pytest.mark.parametrize(
    "answer, message",
    [
        (lambda request: request.reply(b"main 1\n", Content_Length=20), "cut short"),
        (lambda request: request.reply(b"7\r\nmain 1\n\r\n", Transfer_Encoding="chunked"), "cut short"),
        (lambda request: request.reply(b"main 1\n", 206), "status 206"),
        (lambda request: request.reply(b"busy \x1b[2J\n" * 9999, 500), "status 500: busy \\x1b[2J"),
        (lambda request: request.reply(b"<html>Welcome</html>"), "not a profile"),
        (lambda request: request.reply(b""), "empty"),
        (lambda request: request.reply(b"", 302, Location="/again"), "more than 5 times"),
        (lambda request: request.reply(b"", 302, Location="file:///profile"), "contacts only servers that you name"),
    ],
)
def test_bad_answers(answer, message):
    with site(answer) as address:
        said = refusal("top", f"{address}/profile")
    assert f"{address}/profile: " in said and message in said


def test_an_endless_answer_meets_the_size_limit():
    def flood(request):
        request.reply(b"")
        while True:
            request.wfile.write(b"main 1\n" * 1000)

    with site(flood) as address:
        assert "larger than 1048576 bytes" in refusal("top", address, "--fetch-limit", "1MiB")
    with site(lambda request: request.reply(b"main 1\n")) as address:
        assert ask("top", address, "--fetch-limit", "7")["total"] == 1
        assert "larger than 6 bytes" in refusal("top", address, "--fetch-limit", "6")


def test_a_trickle_meets_the_time_out():
    def trickle(request):
        request.reply(b"")
        while True:
            request.wfile.write(b"main 1\n")
            time.sleep(0.02)

    with site(trickle) as address:
        assert "within 0.3 s" in refusal("top", address, "--fetch-timeout", "300ms")


def test_it_contacts_only_the_server_that_is_named():
    was_contacted = threading.Event()

    def redirect(request):
        places = {"/moved": "/profile", "/away": other}
        request.reply(b"", 302, Location=places[request.path]) if request.path in places else request.reply(b"main 3\n")

    with site(lambda _: was_contacted.set()) as other, site(redirect) as address:
        proxies = {"http_proxy": other, "ALL_PROXY": other, "no_proxy": "", "NO_PROXY": ""}
        assert ask("top", f"{address}/moved", env=proxies)["total"] == 3
        assert f"redirects to {other}" in refusal("top", f"{address}/away")
    assert not was_contacted.is_set()


def test_passwords(write):
    def guarded(request):
        is_right = request.headers["Authorization"] == "Basic " + base64.b64encode(b"me:secret").decode()
        request.reply(b"main 3\n", 200 if is_right else 401)

    with site(guarded) as address:
        assert "status 401" in refusal("top", address)
        for credentials in ("me:secret@", "me:se/cret@"):
            said = refusal("top", address.replace("//", "//" + credentials))
            assert "~/.netrc" in said and "cret" not in said
        write(".netrc", "machine 127.0.0.1 login me password secret\n")
        assert ask("top", address)["total"] == 3


@pytest.mark.needs("openssl")
def test_tls(tmp_path):
    context, certificate = make_certificate(tmp_path)
    with serving(lambda request: request.reply(b"main 3\n", Content_Length=7), context) as port:
        assert "certificate" in refusal("top", f"https://127.0.0.1:{port}/", env={"SSL_CERT_FILE": ""})
        assert ask("top", f"https://127.0.0.1:{port}/", env={"SSL_CERT_FILE": certificate})["total"] == 3


def test_no_server():
    assert "Failed to connect" in refusal("top", f"http://127.0.0.1:{free_port()}/")


def test_libraries_are_loaded_only_on_use(write):
    def loaded(*args):
        said = tool.run(*args, env={"LD_DEBUG": "files"}, status=None).err
        return [name for name in ("libarchive", "libcurl", "libsqlite3") if f"file={name}" in said]

    assert loaded("top", FIXTURES / "pprof/go-cpu.pb.gz") == []
    assert loaded("top", write("run.xz", lzma.compress(b"main 1\n"))) == ["libarchive"]
    assert loaded("store", "add", FIXTURES / "pprof/go-cpu.pb.gz") == ["libsqlite3"]
    assert loaded("top", f"http://127.0.0.1:{free_port()}/") == ["libcurl"]
