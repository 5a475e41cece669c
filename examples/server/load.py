"""Keeps a local server busy for a fixed time, and prints how many requests it answered: load.py PORT SECONDS"""

import http.client
import sys
import time
from concurrent.futures import ThreadPoolExecutor

CONNECTIONS = 4


def ask_until(port: int, deadline: float) -> int:
    connection = http.client.HTTPConnection("127.0.0.1", port)
    answered = 0
    while time.monotonic() < deadline:
        connection.request("GET", "/")
        connection.getresponse().read()
        answered += 1
    return answered


def main() -> None:
    port, deadline = int(sys.argv[1]), time.monotonic() + float(sys.argv[2])
    with ThreadPoolExecutor(CONNECTIONS) as pool:
        print(sum(pool.map(ask_until, [port] * CONNECTIONS, [deadline] * CONNECTIONS)), "requests")


if __name__ == "__main__":
    main()
