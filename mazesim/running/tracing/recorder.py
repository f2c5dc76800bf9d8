"""Follow a solver line by line through one window of its run. Outside it, moves stay fast."""

import io
import sys
import zlib
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from inspect import CO_OPTIMIZED
from pathlib import Path
from types import BuiltinFunctionType, FrameType, FunctionType, MethodType, ModuleType
from typing import Any

from mazesim import player
from mazesim.core.engine import Player
from mazesim.core.record import BEAT, FOR_EVER, Call, Focus, Line, Moment, MomentKind, Reply, Window
from mazesim.core.result import Outcome
from mazesim.language.privacy import hiding_own_folders
from mazesim.running.inspection import frames
from mazesim.running.inspection.threads_and_hooks import harmless_hooks
from mazesim.running.solver import Solver, SolverFile, first_line
from mazesim.running.tracing.printing import PrintKeeper, keeping_prints, this_threads_keeper
from mazesim.running.tracing.values import Values

MOST_REPLIES = 8
CHECK_EVERY = 1000  # moves, and notes
WORK_OF_A_MOMENT = 12  # with a few small variables; large ones fill a window sooner
MOST_CALLS = 12
_CODE = (FunctionType, BuiltinFunctionType, MethodType, type, ModuleType)
_HIDDEN = ("__", ".")  # how the names that Python makes begin
# From Python 3.13 on, f_locals has this type in a comprehension too, even outside any function.
_PROXY: object = sys.version_info >= (3, 13) and type((lambda: sys._getframe().f_locals)())
_OUR_NAMES = {name: getattr(player, name) for name in player.__all__}


class Recorder:
    """A fault in here must not pass for the solver's, so it only ends the window."""

    def __init__(self, player: Player, solver: Solver, focus: Focus) -> None:
        self._player, self._record, self._focus = player, player.record, focus
        self._files, first = frames.OwnFiles(player.record.sources), first_line(solver)
        self._private = hiding_own_folders(Path(first.file).parent if first else Path.cwd())
        if first and not isinstance(solver, SolverFile):  # it may be installed as a package
            self._files.keep(first.file)
        self._prints = PrintKeeper(self._record, self._private, focus.is_again)
        self._values, self._replies = Values(self._private), deque[Reply](maxlen=MOST_REPLIES)
        self._at, self._entry = 0, list[FrameType]()
        self._is_following = self._is_full = self._is_done = False
        self._tracer = self._trace  # one object, which can be known again

    @contextmanager
    def recording(self) -> Iterator[None]:
        with keeping_prints(), ExitStack() as undo:
            if self._focus.pauses:
                undo.callback(setattr, sys, "breakpointhook", sys.breakpointhook)
                sys.breakpointhook = self._breakpoint
            if self._focus.is_again:  # nobody would know that it is waiting
                undo.callback(setattr, sys, "stdin", sys.stdin)
                sys.stdin = io.StringIO()
            harmless_hooks.append(self._tracer)
            undo.callback(harmless_hooks.remove, self._tracer)
            yield
        if not self._is_full:
            start = self._focus.start if self._focus.seeks is None else FOR_EVER
            window = self._record.window or Window(start, None, [], [])
            self._record.window = window._replace(end=FOR_EVER)

    def begin(self) -> None:
        """In the solver's thread."""
        this_threads_keeper.set(self._prints)
        self._open_if_due()

    def before_entry(self) -> None:
        """A frame that is held keeps its last line and its variables when it returns."""
        self._entry.clear()
        self._set_tracer()

    def before_move(self, frame: FrameType) -> int:
        """Returns after how many moves it has to be called again."""
        moves = self._player.moves
        if moves % CHECK_EVERY == 0:
            self._check(frame)
        next_check = moves - moves % CHECK_EVERY + CHECK_EVERY
        return next_check if self._is_full else min(next_check, self._focus.moves - 1)

    def after_note(self, frame: FrameType) -> None:
        if len(self._record.notes) % CHECK_EVERY == 1:
            self._check(frame)

    def after_beat(self, frame: FrameType) -> None:
        if not self._is_following:
            self._open_if_due(frame)
        if self._is_following:
            self._at = self._record.beats * BEAT
            self._keep(frame, "beat")
            self._replies.clear()

    def keep_the_end(
        self,
        stack: Iterable[FrameType] | None,
        numbers: Mapping[FrameType, int | None] = {},
        by_itself: bool = True,
    ) -> None:
        """Innermost first. With no stack, the solver has returned."""
        with suppress(Exception):
            own, values = self._files.among(stack or self._entry), Values(self._private)
            replies, printed = [*self._replies], self._prints.letters
            moment = moment_of(own, values, 0, "beat", replies, printed, numbers)
            self._record.last = Window(0, FOR_EVER, [moment], values.table)
            if by_itself and not self._is_done:  # where it is cut short is a matter of chance
                self._record.checks.append(_checksum(values))

    def end(self) -> None:
        """In the solver's thread."""
        self._stop_following()
        self._entry.clear()

    def _open_if_due(self, frame: FrameType | None = None) -> None:
        """A beat early, so that the first moment has the replies that led to it."""
        if not self._is_full and self._record.beats >= self._focus.start // BEAT - 1:
            self._is_following = True
            self._player.keep_replies(self._replies)
            if self._set_tracer():
                for each in self._files.among(frames.outward(frame)):
                    each.f_trace = self._tracer

    def _set_tracer(self) -> bool:
        """An editor's debugger keeps its own. Then only the beats are kept."""
        if sys.gettrace() is None:
            sys.settrace(self._tracer)
        return sys.gettrace() is self._tracer

    def _stop_following(self) -> None:
        self._is_following = False
        self._player.keep_replies(None)
        self._replies.clear()
        if sys.gettrace() is self._tracer:
            sys.settrace(None)

    def _trace(self, frame: FrameType, event: str, _: object) -> Any:
        if event == "line":
            self._at += 1
            self._keep(frame, "line")
        elif event == "call":
            if not self._files[frame.f_code.co_filename]:
                return None
            self._entry = self._entry or [frame]
            if not self._is_following:
                self._stop_following()
        return self._tracer if self._is_following else None

    def _breakpoint(self, *args: object, **kwargs: object) -> None:
        breaks, beats = self._record.breaks, self._record.beats
        if breaks[-1:] != [beats]:
            breaks.append(beats)
        self._at += 1
        self._keep(sys._getframe(), "break")

    def _keep(self, frame: FrameType, kind: MomentKind) -> None:
        record, focus, at = self._record, self._focus, self._at
        if at < focus.start or not self._is_following or self._player.ending:
            return
        if not record.window:
            if focus.seeks is not None and not _is_sought(frame, kind, focus.seeks):
                return
            start = focus.start if focus.seeks is None else at
            record.window = Window(start, None, [], self._values.table)
        if self._values.work < focus.moments * WORK_OF_A_MOMENT:
            with suppress(Exception):
                stack, printed = self._files.among(frames.outward(frame)), self._prints.letters
                moment = moment_of(stack, self._values, at, kind, self._replies, printed)
                record.window.moments.append(moment)
                return
        record.window, self._is_full = record.window._replace(end=at), True
        self._stop_following()
        if len(record.checks) >= focus.checks:
            self._stop_if_done()

    def _check(self, frame: FrameType) -> None:
        values = Values(self._private)
        with suppress(Exception):
            moment_of(self._files.among(frames.outward(frame)), values)
        self._record.checks.append(_checksum(values))
        self._stop_if_done()

    def _stop_if_done(self) -> None:
        if self._is_full and self._focus.is_again:
            self._is_done = True
            self._player.end(Outcome.STOPPED, "")


def _checksum(values: Values) -> int:
    return zlib.crc32(ascii(values.table).encode())


def _is_sought(frame: FrameType, kind: MomentKind, lines: frozenset[Line]) -> bool:
    line = frame.f_code.co_filename, frame.f_lineno
    return kind == "break" or (kind == "line" and line in lines)


def moment_of(
    stack: list[FrameType],
    values: Values,
    at: int = 0,
    kind: MomentKind = "beat",
    replies: Iterable[Reply] = (),
    printed: int = 0,
    numbers: Mapping[FrameType, int | None] = {},
) -> Moment:
    """The stack has the innermost call first. A traceback gives the `numbers` of its lines."""
    values.afresh()
    values.work += 6 + len(stack) // 20
    calls, shared = [], {}
    for frame in reversed(stack[:MOST_CALLS]):
        code, number = frame.f_code, numbers.get(frame) or frame.f_lineno
        line = Line(code.co_filename, number) if number else frames.line_of(frame)
        if (file := id(frame.f_globals)) not in shared:
            shared[file] = values.scope("", _globals_of(frame))
        calls.append(Call(line, values.scope(code.co_name, _locals_of(frame)), shared[file]))
    return Moment(at, kind, tuple(calls), len(stack), tuple(replies), printed)


def _locals_of(frame: FrameType) -> list[tuple[str, object]]:
    own, code = frame.f_locals, frame.f_code
    names: Iterable[str] = ()
    # Their own order depends on when they were last looked at.
    if code.co_flags & CO_OPTIMIZED or type(own) is _PROXY:
        names = dict.fromkeys(code.co_varnames + code.co_cellvars + code.co_freevars)
    # The body of a class keeps its names in whatever the solver's metaclass likes.
    elif type(own) is dict and own is not frame.f_globals:
        names = [name for name in own if type(name) is str]
    return [(name, own[name]) for name in names if name in own and not name.startswith(_HIDDEN)]


def _globals_of(frame: FrameType) -> Iterator[tuple[str, object]]:
    """Not what the file defines or imports: that would bury the few that hold data."""
    for name, value in frame.f_globals.items():
        is_own = type(name) is str and _OUR_NAMES.get(name, _CODE) is not value
        if is_own and not (name.startswith(_HIDDEN) or issubclass(type(value), _CODE)):
            yield name, value
