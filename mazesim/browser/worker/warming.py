"""What makes a page's first run quick. The snapshot of Python's memory is taken after it."""

from importlib import import_module

from mazesim.browser.sheet import Sheet
from mazesim.core.generators import generate
from mazesim.running.hosts import run
from mazesim.running.watching import Watcher
from mazesim.views.replay import run_data


def load_a_first_run() -> None:
    for module in ("gettext", "mazesim.browser.worker.jobs"):
        import_module(module)
    maze = Sheet.of_maze("Maze", generate("prim", 5, 5, seed=1)).maze()
    run_data(run(maze, "right_hand", watcher=Watcher(traces=True)))


def spin() -> None:
    """The first Python that a worker runs. It must call nothing, and make no object.

    Chromium optimises the interpreter as soon as that is busy, for the calls that it has seen it
    make. Each call that then surprises it costs another 0.2 s of optimising, and a solver that is
    running stays in slow code. This makes the interpreter busy before it has made any.
    """
    count = 0
    while count < 250:
        count += 1
