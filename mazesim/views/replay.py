"""A run as one self-contained web page."""

import base64
import hashlib
import html
import json
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from itertools import chain, groupby, pairwise
from pathlib import Path
from string import Template
from typing import TypeVar

from mazesim import palette
from mazesim.core.cells import WAY_NAMES, Cell, Rect
from mazesim.core.cheapest import in_words
from mazesim.core.explain import no_way_out, repeated_lap
from mazesim.core.maze import Maze
from mazesim.core.record import BEAT, TURN, Call, Note, Record, Reply, Window
from mazesim.core.result import Result, outcome_in_words
from mazesim.core.route import shortest_path
from mazesim.language import tr
from mazesim.language.markup import translated_html, with_its_words
from mazesim.language.privacy import without_folders
from mazesim.views.scene import noted_cells, shown_area

PAGE = Path(__file__).with_name("web")
MOST_MOVES = 20_000_000
COLOURS = (
    *("SLATE", "WALL_TEXT", "FLOOR", "GRID", "START", "FINISH", "STAIR", "TERRAIN_TEXT"),
    *("TRAIL", "PLAYER", "ROUTE", "WAVE"),
)
# Each script uses only those before it. The page that runs solvers has the shared ones too.
SHARED_SCRIPTS = (
    *("words", "common", "ground", "walk", "notes", "run", "trace", "stepper"),  # the model
    *("painter", "sheet", "cursor", "legend", "panel", "playback"),  # the views
)
SCRIPTS = ("source", "keys", "controls")

Item = TypeVar("Item", bound=Hashable)


def replay_page(result: Result, verdict: tuple[bool, str] | None = None) -> bytes:
    """A lesson's has its verdict: whether it is passed, and why."""
    return page_of(embedded(run_data(result) | {"verdict": verdict})).encode()


def page_of(data: str) -> str:
    return assembled(PAGE / "replay.html", script_of(*SCRIPTS), web_file("replay.css"), data=data)


def refusal_page(why: str) -> bytes:
    title, words = tr("There was no run"), html.escape(without_folders(why))
    return f'<!doctype html><meta charset="utf-8"><h1>{title}</h1><pre>{words}</pre>'.encode()


def script_of(*names: str | Path) -> str:
    """The shared scripts and then these, which may be in another folder."""
    return with_its_words("\n".join(web_file(f"{name}.js") for name in (*SHARED_SCRIPTS, *names)))


def assembled(template: Path, script: str, style: str, **blanks: object) -> str:
    """A page in the language that is spoken, with the parts that all our pages share."""

    def filled(file: Path, **values: object) -> str:
        return Template(translated_html(file.read_text("utf-8"))).substitute(values)

    figures = {name: f'<b id="{name}"></b>' for name in ("move", "moves", "cell")}
    parts = {n: filled(PAGE / f"{n}.html", **figures) for n in ("steps", "position", "panel")}
    style = f":root{{{_colours()}}}\n{web_file('common.css')}{style}"
    own = {"script": script, "script_hash": script_hash(script), "style": style}
    return filled(template, **parts, **own, **blanks)


def script_hash(script: str) -> str:
    """By which a page allows its own script, and no other."""
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


def embedded(data: object) -> str:
    """With no < in it, nothing in a user's text can close the element that holds the data."""
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")


def cut_short(result: Result) -> str:
    """A sentence, if the page cannot hold the whole run."""
    note = tr(
        "The replay shows only the first {most:,} of the {moves:,} moves.",
        most=MOST_MOVES,
        moves=result.moves,
    )
    return note if result.moves > MOST_MOVES else ""


def _first_moves(record: Record) -> Record:
    beats = record.beat_of(MOST_MOVES + 1) - 1
    _, notes, turns = record.split(beats)
    return replace(
        record,
        steps=record.steps[:MOST_MOVES],
        notes=record.notes[:notes],
        turns=record.turns[:turns],
        prints=[printed for printed in record.prints if printed.beats <= beats],
        last=None,
    )


def _colours() -> str:
    colours = {name.lower().replace("_", "-"): getattr(palette, name) for name in COLOURS}
    colours |= palette.NAMED_PAINTS
    colours |= {kind: palette.NAMED_PAINTS[paint] for kind, paint in palette.POINTERS.items()}
    colours |= {f"racer-{slot}": colour for slot, colour in enumerate(palette.RACERS)}
    colours |= {f"terrain-{cost}": colour for cost, colour in palette.TERRAIN.items()}
    return "".join(f"--{name}:{palette.css(colour)};" for name, colour in colours.items())


def web_file(name: str) -> str:
    return (PAGE / name).read_text(encoding="utf-8")


def run_data(result: Result, area: Rect | None = None) -> dict[str, object]:
    """What run.js plays. Of a run that is too long for a page, the first moves."""
    if note := cut_short(result):
        message = f"{note} {result.message}"
        result = replace(result, record=_first_moves(result.record), message=message, ending=None)
    maze, route = result.maze, shortest_path(result.maze).path
    named = [cell for cells in result.named.values() for cell in cells]
    rect = area or shown_area(maze, [*result.trail, *route, *noted_cells(result.record), *named])
    step_bits = 4 if maze.stairs else 2
    return {
        "maze": maze.name,
        "solver": result.solver,
        "outcome": result.outcome,
        "outcomeInWords": outcome_in_words(result.outcome),
        "message": result.message,
        "area": {"top": rect.top, "left": rect.left, "rows": rect.height, "cols": rect.width},
        "cost": _cost(result),
        "ground": _ground(maze, rect),
        "route": _places(route),
        "routeName": tr("Cheapest route") if maze.costs else tr("Shortest route"),
        "noWayOut": "" if route else no_way_out(maze),
        "lap": None if result.escaped else repeated_lap(maze, result.steps, result.end.place),
        "named": {kind: _places(cells) for kind, cells in result.named.items() if cells},
        "paints": list(palette.NAMED_PAINTS),
        "moves": result.moves,
        "steps": _packed(result.steps, bytes(WAY_NAMES), step_bits),
        "stepBits": step_bits,
        "notes": _notes(result.record.notes),
        "turns": _turns(result.record, maze),
        "wait": maze.rules.wait_after_move,
        "trace": _trace(result),
    }


def _cost(result: Result) -> str:
    if not result.maze.costs:
        return ""
    if result.cheapest is None:
        return tr("Cost {cost}", cost=in_words(result.cost))
    return tr(
        "Cost {cost} (cheapest {least})",
        cost=in_words(result.cost),
        least=in_words(result.cheapest),
    )


def _ground(maze: Maze, rect: Rect) -> dict[str, object]:
    sides = (maze.sides(row, col) for row in rect.rows for col in rect.cols)
    inside = ((at, cost) for at, cost in maze.costly_cells() if rect.holds(*at))
    costs = {rect.offset_of(*at): cost for at, cost in inside if cost != 1}
    return {
        "corners": [maze.rect.first.place, maze.rect.last.place],
        "walls": _packed(maze.grid(rect), b"\0\1", 1),
        "borders": _packed(bytes(sides), bytes(range(16)), 4) if maze.borders else None,
        "costs": {"cells": _gaps(costs), "prices": _tabled([*costs.values()])},
        "start": maze.start.place,
        "finishes": [cell.place for cell in maze.finishes],
        "targets": [(cell.place, maze.collect) for cell in sorted(maze.targets)],
        "stairs": [(name, one.place, other.place) for name, one, other in maze.stairs],
    }


def _places(cells: Iterable[Cell]) -> list[int]:
    """A row, a column, a row, a column, and so on."""
    return [number for cell in cells for number in cell.place]


def _packed(values: bytes, alphabet: bytes, bits: int) -> str:
    """Each value as its place in the alphabet, so many bits apiece, highest bit first."""
    digits = values.translate(bytes.maketrans(alphabet, b"0123456789abcdef"[: len(alphabet)]))
    size = len(digits) * bits // 8 + 1
    return base64.b64encode(
        int(digits.ljust(size * 8 // bits, b"0"), 2**bits).to_bytes(size)
    ).decode()


def _gaps(numbers: Iterable[int]) -> list[int]:
    """Each as its distance from the one before, which takes fewer digits."""
    return [number - before for before, number in pairwise([0, *numbers])]


def _tabled(items: list[Item]) -> dict[str, object]:
    """Each distinct item once, and the list as places in that table."""
    table = {item: number for number, item in enumerate(dict.fromkeys(items))}
    return {"table": list(table), "picks": [table[item] for item in items]}


def _notes(notes: list[Note]) -> dict[str, object]:
    return {
        "moves": _gaps(note.moves for note in notes),
        "rows": _gaps(note.place[0] for note in notes),
        "cols": _gaps(note.place[1] for note in notes),
        "says": _tabled([(note.kind, note.value) for note in notes]),
    }


def _turns(record: Record, maze: Maze) -> dict[str, object] | None:
    if not record.is_robot:
        return None
    are_turns = bytearray(record.beats)
    for number, turn in enumerate(record.turns):
        are_turns[turn // TURN + number] = 1
    headings = bytes([maze.rules.heading, *(turn % TURN for turn in record.turns)])
    return {
        "count": len(record.turns),
        "beats": _packed(bytes(are_turns), b"\0\1", 1),
        "headings": _packed(headings, bytes(range(16)), 4),
    }


def _trace(result: Result) -> dict[str, object]:
    record = result.record
    prints = groupby(record.prints, key=lambda printed: printed.beats)
    windows = filter(None, (record.window, result.ending))
    return {
        "prints": [(beats, "".join(each.text for each in parts)) for beats, parts in prints],
        "hasBreaks": bool(record.breaks),
        "files": file_data(record.sources),
        "windows": [window_data(window, record.sources) for window in windows],
        "last": record.last and window_data(record.last, record.sources),
    }


def file_data(sources: Mapping[str, str]) -> dict[str, str]:
    return {name: sources[file] for file, name in file_names(sources).items()}


def file_names(sources: Iterable[str]) -> dict[str, str]:
    """A page that is handed on must not show folders. Files of one name are told apart."""
    names: dict[str, str] = {}
    for file in sources:
        name = Path(file).name
        names[file] = f"{name} ({len(names) + 1})" if name in names.values() else name
    return names


def window_data(window: Window, sources: Mapping[str, str]) -> dict[str, object]:
    """What trace.js reads."""
    names, moments = file_names(sources), window.moments
    calls: dict[Call, int] = {}
    stacks = [tuple(calls.setdefault(call, len(calls)) for call in m.calls) for m in moments]
    replies: dict[Reply, int] = {}
    heard = [tuple(replies.setdefault(each, len(replies)) for each in m.replies) for m in moments]
    return {
        "start": window.start,
        "end": window.end or (moments[-1].at + 1 if moments else window.start),
        "values": [(text, *chain(*parts)) for text, parts in window.values],
        "lines": _tabled([(names.get(call.line.file), call.line.number) for call in calls]),
        "variables": [call.variables for call in calls],
        "shared": [call.shared for call in calls],
        "stacks": stacks,
        "replies": list(replies),
        "heard": _tabled(heard),
        "beats": _gaps(moment.at // BEAT for moment in moments),
        "counts": [moment.at % BEAT for moment in moments],
        **{
            name: _tabled([getattr(moment, name) for moment in moments])
            for name in ("kind", "depth", "printed")
        },
    }
