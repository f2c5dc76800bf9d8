"""The record of a run: a byte for each move, and what else it did. Every view draws from it.

A beat is a move, a note or a turn. Between two beats come the solver's lines. One number says when
a thing happened: `beats * BEAT` is just after so many beats, and each line since then adds one.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from mazesim.core.cells import Place

BEAT = 2**27  # more lines than can be followed between two beats
FOR_EVER = 2**53  # JavaScript counts exactly as far as this
TURN = 8  # a turn is this times the moves and notes before it, plus the way that it then faces


class Line(NamedTuple):
    """A line of a solver's source."""

    file: str
    number: int


NoteKind = Literal["label", "paint"]


class Note(NamedTuple):
    moves: int  # how many were made before it
    kind: NoteKind
    place: Place
    value: str | None  # None takes it off


class Printed(NamedTuple):
    beats: int  # how many came before it
    letters: int  # likewise
    text: str


class Value(NamedTuple):
    """A value in a few words, and its parts. Or the name of a function, and its variables."""

    text: str
    parts: tuple[tuple[str, int], ...] = ()  # each one's name, and its place in the window's values


class Call(NamedTuple):
    line: Line
    variables: int  # a place in the window's values
    shared: int  # likewise: the globals of its file


class Reply(NamedTuple):
    call: str
    answer: str
    place: Place | None  # the cell that it looked at


MomentKind = Literal["line", "beat", "break"]  # before a line; after a beat; in breakpoint()


class Moment(NamedTuple):
    at: int
    kind: MomentKind
    calls: tuple[Call, ...]  # the innermost few, innermost last
    depth: int  # how many calls there are in all
    replies: tuple[Reply, ...] = ()  # the last few since the beat before
    printed: int | None = None  # letters


class Window(NamedTuple):
    """Every moment of one stretch of a run."""

    start: int
    end: int | None  # the first time that is not in it; None while it grows
    moments: list[Moment]
    values: list[Value]

    @classmethod
    def of_line(cls, line: Line) -> "Window":
        """Of a moment of which no more is known."""
        return cls(0, FOR_EVER, [Moment(0, "beat", (Call(line, 0, 0),), 1)], [Value("")])


class Focus(NamedTuple):
    """Which window a run is to keep."""

    start: int = 0
    moments: int = 10_000  # about so many
    pauses: bool = False  # whether breakpoint() marks a moment, or stays Python's own
    seeks: frozenset[Line] | None = None  # start only at one of these, or at a breakpoint()
    # A run that is made again is silent, and stops when its window is full.
    is_again: bool = False
    moves: int = 0  # so many can be made before any line is followed
    checks: int = 0  # how many the first run has: the next of them is waited for


Traces = bool | Focus  # True is the usual focus
Progress = Counter[str]  # the length of each part of a record


@dataclass
class Record:
    steps: bytearray = field(default_factory=bytearray)  # the direction of each move
    notes: list[Note] = field(default_factory=list)
    turns: list[int] = field(default_factory=list)
    is_robot: bool = False  # then it has a face
    sources: dict[str, str] = field(default_factory=dict)  # each file's text, by its name
    last: Window | None = None  # its one moment is the end of the run
    # Only a traced run has these.
    window: Window | None = None
    prints: list[Printed] = field(default_factory=list)  # the first ones
    breaks: list[int] = field(default_factory=list)  # the beats after which came a breakpoint()
    # Sums of its variables: now and then, and at the end.
    checks: list[int] = field(default_factory=list)

    @property
    def beats(self) -> int:
        return len(self.steps) + len(self.notes) + len(self.turns)

    def split(self, beats: int) -> tuple[int, int, int]:
        """How many of the first beats are moves, how many are notes, and how many are turns."""
        turns = bisect_left(range(len(self.turns)), beats, key=lambda n: self.turns[n] // TURN + n)
        beats -= turns
        notes = bisect_left(range(len(self.notes)), beats, key=lambda n: self.notes[n].moves + n)
        return beats - notes, notes, turns

    def beat_of(self, move: int) -> int:
        others = move + bisect_left(self.notes, move, key=lambda note: note.moves)
        return others + bisect_left(self.turns, others * TURN)

    def agrees_with(self, other: "Record") -> bool:
        """As far as both go. A solver that asks the clock, or reads a file, may not."""
        for name in ("steps", "notes", "turns", "prints", "checks"):
            mine, theirs = getattr(self, name), getattr(other, name)
            if mine[: len(theirs)] != theirs[: len(mine)]:
                return False
        return True

    def since(self, sent: Progress) -> tuple["Record", Progress]:
        """What is new, and how far that goes. The solver's thread may be adding more meanwhile."""
        now = Progress()

        def new(name: str, part: Any, length: int | None = None) -> Any:
            now[name] = len(part) if length is None else length
            return part[sent[name] : now[name]]

        steps, moves = new("steps", self.steps), now["steps"]
        notes = new("notes", self.notes, bisect_right(self.notes, moves, key=lambda it: it.moves))
        turns = new("turns", self.turns, bisect_left(self.turns, (moves + now["notes"] + 1) * TURN))
        if window := self.window:
            moments, values = new("moments", window.moments), new("values", window.values)
            window = window._replace(moments=moments, values=values)
        sources = dict(new("sources", [*self.sources.items()]))
        traced = [new(name, getattr(self, name)) for name in ("prints", "breaks", "checks")]
        return Record(steps, notes, turns, self.is_robot, sources, self.last, window, *traced), now

    def extend(self, news: "Record") -> None:
        for name in ("steps", "notes", "turns", "prints", "breaks", "checks"):
            getattr(self, name).extend(getattr(news, name))
        self.sources |= news.sources
        self.is_robot, self.last = news.is_robot, news.last
        if new := news.window:
            old = self.window or Window(0, None, [], [])
            old.moments.extend(new.moments)
            old.values.extend(new.values)
            self.window = old._replace(start=new.start, end=new.end)
