"""A ClickHouse server of one's own, on loopback, for the store's tests and benchmark."""

import base64
import contextlib
import http.client
import socket
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

PASSWORD = "open sesame:/@%"

CONFIG = """<yandex>
  <logger><level>warning</level><console>1</console></logger>
  <listen_host>127.0.0.1</listen_host> <http_port>{port}</http_port>
  <path>./data/</path> <mark_cache_size>268435456</mark_cache_size>
  <timezone>UTC</timezone> <users_config>users.xml</users_config>
</yandex>"""

# Each user has the profile of the same name.
PROFILES = {
    "default": "",
    "reader": "<readonly>1</readonly>",
    "hasty": "<max_rows_to_read>100</max_rows_to_read><read_overflow_mode>break</read_overflow_mode>"
    "<max_block_size>10</max_block_size>",
}


def users() -> str:
    profiles = "".join(f"<{name}>{settings}</{name}>" for name, settings in PROFILES.items())
    accounts = "".join(
        f"<{name}><password>{PASSWORD}</password><networks><ip>127.0.0.1</ip></networks>"
        f"<profile>{name}</profile><quota>default</quota></{name}>"
        for name in PROFILES
    )
    return f"<yandex><profiles>{profiles}</profiles><quotas><default/></quotas><users>{accounts}</users></yandex>"


@dataclass
class Server:
    port: int

    def place(self, database: str) -> str:
        return f"clickhouse://127.0.0.1:{self.port}/{database}"

    def sql(self, statement: str) -> str:
        credentials = base64.b64encode(f"default:{PASSWORD}".encode()).decode()
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=600)) as connection:
            headers = {"Authorization": f"Basic {credentials}"}
            connection.request("POST", "/?wait_end_of_query=1", statement.encode(), headers)
            answer = connection.getresponse()
            text = answer.read().decode(errors="replace")
        if answer.status != 200:
            raise RuntimeError(text)
        return text


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def wait_until_it_answers(server: Server, process: subprocess.Popen[bytes], log: Path) -> None:
    deadline = time.monotonic() + 60
    while process.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(ConnectionError):
            server.sql("SELECT 1")
            return
        time.sleep(0.05)
    raise RuntimeError(f"ClickHouse did not start: {log.read_text()}")


@contextlib.contextmanager
def running_server(directory: Path) -> Iterator[Server]:
    server = Server(free_port())
    (directory / "data").mkdir()
    (directory / "config.xml").write_text(CONFIG.format(port=server.port))
    (directory / "users.xml").write_text(users())
    command = ["clickhouse-server", "--config-file=config.xml"]
    with open(directory / "log", "wb") as log:
        with subprocess.Popen(command, cwd=directory, stdout=log, stderr=log) as process:
            try:
                wait_until_it_answers(server, process, directory / "log")
                yield server
            finally:
                process.kill()
