"""For a Python with no terminal: there cls, pause and breakpoint() do nothing, and do no harm."""

import os
import re
import subprocess
import sys
from collections.abc import Callable
from typing import Any

_FOR_THE_SCREEN = re.compile(r"(?i)\s*(cls|clear|pause|(color|title|chcp|mode)\b[^&|;]*)?\s*")


def do_without_a_terminal() -> None:
    """For good."""
    os.system = _but_for_the_screen(os.system, lambda args: 0)
    subprocess.call = _but_for_the_screen(subprocess.call, lambda args: 0)
    subprocess.run = _but_for_the_screen(
        subprocess.run, lambda args: subprocess.CompletedProcess(args, 0)
    )
    sys.breakpointhook = lambda *args, **kwargs: None  # a run that is shown sets its own


def _but_for_the_screen(start: Callable[..., Any], done: Callable[[Any], Any]) -> Any:
    def instead(args: Any, *more: Any, **options: Any) -> Any:
        words = " ".join(map(str, args)) if isinstance(args, list | tuple) else str(args)
        return done(args) if _FOR_THE_SCREEN.fullmatch(words) else start(args, *more, **options)

    return instead
