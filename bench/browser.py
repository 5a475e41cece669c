"""What the drivers of Chromium and Firefox share."""

import time
from abc import ABC, abstractmethod
from typing import Any

PATIENCE_SECONDS = 120


class Browser(ABC):
    """`problems` gathers the current page's exceptions and console output."""

    def __init__(self) -> None:
        self.problems: list[str] = []

    @abstractmethod
    def evaluate(self, expression: str) -> Any:
        """The value of a JavaScript expression, or of the promise that it gives."""

    @abstractmethod
    def drag(self, x: float, y: float, to_x: float) -> None:
        """Presses the mouse button at one place, and lets it go at another of the same height."""

    def click(self, x: float, y: float) -> None:
        self.drag(x, y, x)

    def wait_for(self, expression: str) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self.evaluate(f"Boolean({expression})"):
            if self.problems or time.monotonic() > deadline:
                raise RuntimeError(f"gave up on {expression}: {self.problems}")
            time.sleep(0.02)
