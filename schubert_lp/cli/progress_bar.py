"""One line on a terminal's stderr that shows how far a long command has got."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from schubert_lp.progress import listening

if TYPE_CHECKING:
    from rich.progress import Progress

QUIET_SECONDS = 0.5  # a run that ends sooner shows nothing, and never loads rich
REDRAW_SECONDS = 0.1
_MOST_PAUSE_SECONDS = 2

Stage = tuple[str, int | None, int | None]


class _Line:
    """The latest stage, which a thread draws. So announcing costs the computation nothing."""

    def __init__(self) -> None:
        self.stage: Stage = ("", None, None)
        self.visible_from = 0.0
        self.painter: threading.Thread | None = None
        self.finished, self.has_appeared = threading.Event(), threading.Event()

    def show(self, stage: str, done: int | None, total: int | None) -> None:
        self.stage = stage, done, total
        if self.painter is None:
            self.finished.clear()
            self.painter = threading.Thread(target=self._paint, daemon=True)
            self.painter.start()
        if time.monotonic() > self.visible_from:
            # Loading rich needs the interpreter hundreds of times, and each call of FLINT's holds
            # it to the end. Without this one pause, the line could take minutes to appear.
            self.has_appeared.wait(_MOST_PAUSE_SECONDS)
            self.has_appeared.set()

    def clear(self) -> None:
        if self.painter is not None:
            self.finished.set()
            self.painter.join()
            self.painter = None

    def _paint(self) -> None:
        if self.finished.wait(max(self.visible_from - time.monotonic(), REDRAW_SECONDS)):
            return
        with _display() as display:
            while not self.finished.is_set():
                stage, done, total = self.stage
                for task in display.task_ids:
                    display.remove_task(task)
                display.add_task(stage, completed=done or 0, total=total)
                self.has_appeared.set()
                self.finished.wait(REDRAW_SECONDS)


def _display() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    class ConsoleWithCursor(Console):
        """Ctrl-C ends the process on the spot, so nothing could show a hidden cursor again."""

        def show_cursor(self, show: bool = True) -> bool:
            return False

    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        console=ConsoleWithCursor(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )


_line = _Line()
clear_progress = _line.clear  # call it before printing; the next stage brings the line back


@contextmanager
def showing_progress() -> Iterator[None]:
    """While the block runs, show what the library announces, if stderr is a terminal."""
    if not sys.stderr.isatty():
        yield
        return
    _line.visible_from = time.monotonic() + QUIET_SECONDS
    try:
        with listening(_line.show):
            yield
    finally:
        clear_progress()
