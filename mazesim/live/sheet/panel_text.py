"""What the panel says of a solver at one moment of its run."""

import textwrap
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from mazesim.actions.timeline import Shown
from mazesim.core.cells import Cell
from mazesim.core.record import Line, Moment, Record, Reply
from mazesim.core.result import Result, outcome_in_words
from mazesim.language import tr, tr_count, tr_later
from mazesim.live.sheet.panel import message_lines
from mazesim.workbook.panel import cut, heading, line, paragraph, width_for, wrapped

SOURCE_LINES, REPLY_LINES, PRINTED_LINES, FEWEST_VARIABLE_LINES = 5, 2, 3, 3
REMARK_LINES = 8
LAST_PRINTS = 200  # pieces, which is enough for those lines
BETWEEN, HERE, CHANGED = "  ·  ", "◄", "*"
GAP = "\u2007"  # as wide as a digit in any font, so that an indent can be seen
MEANINGS = {  # of the colours in palette.POINTERS
    "lap": tr_later("Purple: the lap."),
    "wall": tr_later("Red: the wall that was hit."),
    "opening": tr_later("Blue: the opening never tried."),
    "sight": tr_later("Yellow: the line of sight to the exit."),
}


def head(beats: tuple[int, int, int], is_paused: bool, pause: float, remark: str = "") -> list[str]:
    """`pause` is the milliseconds after a move."""
    moves, notes, turns = beats
    state = tr_later("Paused: move {move:,}") if is_paused else tr_later("Running: move {move:,}")
    parts = [
        tr(state, move=moves),
        tr_count("{count:,} turn", "{count:,} turns", turns) if turns else "",
        tr_count("{count:,} note", "{count:,} notes", notes) if notes else "",
        tr("{pause:g} ms a move", pause=pause) if pause else tr("full speed"),
    ]
    return [*packed(filter(None, parts), heading), *paragraph(remark, REMARK_LINES)]


def at_the_end(result: Result, text: str, title: str, room: int) -> list[str]:
    outcome, record = outcome_in_words(result.outcome).capitalize(), result.record
    title = title or tr_count(
        "{outcome}, after {count:,} move",
        "{outcome}, after {count:,} moves",
        result.moves,
        outcome=outcome,
    )
    keys = " ".join(tr(MEANINGS[kind]) for kind, cells in result.named.items() if cells)
    lines = [*packed([title], heading), *message_lines(text), *message_lines(keys)]
    shown = Shown(record.last.moments[0], None, record.last.values) if record.last else None
    return with_details(lines, record, shown, record.beats + 1, room)


def with_details(
    lines: list[str], record: Record, shown: Shown | None, beat: int, room: int
) -> list[str]:
    printed = _printed(record, beat, shown.moment if shown else None)
    if shown and (moment := shown.moment).calls:
        here, replies = moment.calls[-1].line, moment.replies
        where = tr_later("{file}, line {line}")
        if moment.kind == "line":
            where = tr_later("{file}, line {line} is next")
        lines += packed([tr(where, file=Path(here.file).name, line=here.number)], heading)
        lines += _source(record.sources.get(here.file, ""), here)
        texts = [*map(line, map(_reply, replies[-REPLY_LINES:]))]
        lines += texts + [line("")] * (REPLY_LINES - len(texts))  # so nothing jumps
        most = max(room - len(lines) - len(printed), FEWEST_VARIABLE_LINES)
        variables = [*_variables(shown)]
        lines += variables if len(variables) <= most else [*variables[: most - 1], line("…")]
    return lines + printed


def _source(text: str, here: Line) -> Iterator[str]:
    lines = _lines_of(text)
    first = max(min(here.number - 1 - SOURCE_LINES // 2, len(lines) - SOURCE_LINES), 0)
    some = textwrap.dedent("\n".join(lines[first : first + SOURCE_LINES])).split("\n")
    for number, each in enumerate(some, first + 1):
        code = each.lstrip()
        shown = f"{number:{GAP}>3}{GAP * (1 + len(each) - len(code))}{code}"
        marked = f"{cut(shown, spare=3)}  {HERE}"
        yield heading(marked) if number == here.number else line(shown)


def _reply(reply: Reply) -> str:
    seen = tr("(looked at {cell})", cell=Cell(*reply.place)) if reply.place else ""
    return f"{reply.call} → {reply.answer}  {seen}".rstrip()


def _variables(shown: Shown) -> Iterator[str]:
    """The innermost call, then the globals, then the calls that wait."""
    moment, _, values = shown

    def listed(title: str, place: int, earlier: int | None) -> list[str]:
        old = dict(values[place if earlier is None else earlier].parts)
        parts = values[place].parts
        texts = (f"{CHANGED * (old.get(n) != p)}{n} = {values[p].text}" for n, p in parts)
        return [*packed([title], heading), *packed(text.removesuffix(" = ") for text in texts)]

    for out, call in enumerate(reversed(moment.calls)):
        name = values[call.variables].text
        if out:
            title = tr("Called from {name}, line {line}", name=name, line=call.line.number)
            yield from listed(title, call.variables, None)
            continue
        own, shared = _as_they_were(shown)
        if values[call.variables].parts:
            yield from listed(tr("Variables of {name}", name=name), call.variables, own)
        if values[call.shared].parts:
            yield from listed(tr("Globals"), call.shared, shared)


def _as_they_were(shown: Shown) -> tuple[int | None, int | None]:
    """The innermost call's variables and globals a moment before, when it may have waited."""
    moment, before, values = shown
    call, own, shared = moment.calls[-1], None, None
    if before:
        for depth, was in enumerate(before.calls, before.depth - len(before.calls) + 1):
            if depth == moment.depth and values[was.variables].text == values[call.variables].text:
                own = was.variables
            if shared is None and was.line.file == call.line.file:
                shared = was.shared
    return own, shared


def _printed(record: Record, beat: int, moment: Moment | None) -> list[str]:
    prints = record.prints
    if moment and moment.printed is not None and beat <= record.beats:
        end = bisect_left(prints, moment.printed, key=lambda each: each.letters)
    else:
        end = bisect_left(prints, beat, key=lambda each: each.beats)
    text = "".join(each.text for each in prints[max(end - LAST_PRINTS, 0) : end])
    return [heading(tr("Printed")), *map(line, text.splitlines()[-PRINTED_LINES:])] if text else []


def packed(texts: Iterable[str], style: Callable[[str], str] = line) -> list[str]:
    """As many to a line as fit. A long one takes two lines."""
    lines: list[str] = []
    for text in texts:
        if lines and len(both := lines[-1] + BETWEEN + text) <= width_for(both):
            lines[-1] = both
        else:
            lines += wrapped(text, indent="      ")
    return list(map(style, lines))


@lru_cache(maxsize=8)
def _lines_of(source: str) -> list[str]:
    return source.expandtabs(4).split("\n")
