"""Any moment of a run, against what a tracer of the test's own sees."""

import random
import sys

import pytest

import mazesim
from mazesim.actions import timeline as timelines
from mazesim.actions.timeline import Timeline, again_in, with_lines
from mazesim.core.record import BEAT, Focus
from mazesim.running.solver import find_solver
from mazesim.running.watching import Watcher
from tests.support.making import SPIRAL, solver_file

MAZE = mazesim.Maze.from_text(SPIRAL, at="B2", start="C3")
TOP = """
way, total = 77, [0]
def dive(n, way):
    total[0] += n
    if n:
        dive(n - 1, way + n)
        way -= 1
    Move(1); Move(3)
def shadow(total):
    n = way + total
    return n
def bump(n):
    global way
    way += n
def counter(n):
    def add(way):
        nonlocal n
        n += way
        return n
    return add
def laps(n):
    for way in range(n):
        Move(1)
        yield way
        Move(3)
class Bot:
    def __init__(self, n):
        self.n = n
    def pace(self, way):
        self.n += way
        Move(1); Move(3)
def fail(n):
    way = [n, {n: 1}]
    return way[9]
"""
STATEMENTS = [
    "dive({n}, {v})",
    "{w} = shadow({v})",
    "bump({v})",
    "{w} = add({v})",
    "for {w} in laps({n}):\n    {v} += 1",
    "bot.pace({v})",
    "{w} = sum(way + {v} for way in range({n}))",
    "try:\n    fail({v})\nexcept IndexError:\n    {w} = {n}",
    "class Inner:\n    way = {n}\n    n = way + 1",
]


def generated(seed):
    dice, names = random.Random(seed), ["way", "n", "other"]
    body = ["way = n = other = 1", "add, bot = counter(5), Bot(2)"]
    for statement in dice.choices(STATEMENTS, k=12):
        v, w = dice.sample(names, 2)
        body.append(statement.format(n=dice.randrange(4), v=v, w=w))
    return "\n".join(body)


def words(value):
    if type(value).__name__ == "Bot":
        return f"Bot(n={value.n})" if vars(value) else "a Bot"
    if isinstance(value, type):
        return "a type"
    return f"the function {value.__name__}" if callable(value) else repr(value)


def seen_by_a_plain_tracer(solver):
    """It runs the file by itself, with nothing of mazesim's."""
    seen, moves = [], []

    def trace(frame, event, _):
        if frame.f_code.co_filename != "plain":
            return None
        calls, each = [], frame
        while event == "line" and each.f_code.co_filename == "plain":
            own = {} if each.f_locals is each.f_globals else each.f_locals
            variables = {name: words(v) for name, v in own.items() if name[0] not in "_."}
            calls.insert(0, (each.f_code.co_name, each.f_lineno, variables))
            each = each.f_back
        if calls:
            shared = {name: words(space[name]) for name in ("way", "total") if name in space}
            seen.append((len(moves), calls, shared))
        return trace

    space, before = {"Move": moves.append}, sys.gettrace()
    code = compile("pass\n" + solver.source.partition("\n")[2], "plain", "exec")
    sys.settrace(trace)
    exec(code, space)
    space["MyFindExit"]()
    sys.settrace(before)
    return seen


def timeline_of(solver, maze=MAZE, moments=40):
    timeline = Timeline(again_in(None, maze, solver, Watcher()))
    focus = Focus(moments=moments, pauses=True)
    timeline.record = mazesim.run(maze, solver, watcher=Watcher(traces=focus)).record
    return timeline


def shown(timeline, at):
    moment, _, values = timeline.shown(at)

    def texts(place):
        return {name: values[part].text for name, part in values[place].parts}

    calls = [(values[own].text, line.number, texts(own)) for line, own, _ in moment.calls]
    return at // BEAT, calls, texts(moment.calls[-1].shared)


@pytest.mark.parametrize("seed", range(12))
def test_every_line_is_as_a_plain_tracer_sees_it_both_ways(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(timelines, "MOMENTS", 60)  # so that windows are made again, many times
    solver = find_solver(solver_file(tmp_path / "s.py", generated(seed), TOP))
    expected, timeline, at = seen_by_a_plain_tracer(solver), timeline_of(solver), 0
    assert timeline.record.window.end < timeline.end
    for line in expected:
        assert shown(timeline, at := timeline.after(at, "line")) == line
    assert timeline.after(at, "line") is None
    timeline = timeline_of(solver)
    for line in expected[-2::-1]:
        assert shown(timeline, at := timeline.line_before(at)) == line


@pytest.mark.parametrize(
    "first, step",
    [
        ("began = time.perf_counter()", "pass"),
        ("pass", "lap == 900 and print(time.perf_counter())"),
        ("pass", "lap == 900 and Move(1 if time.pop() else 3)"),
        ("pass", "if lap == 900: late = time.perf_counter()"),
    ],
)
def test_a_run_that_does_not_repeat_shows_no_false_values(tmp_path, monkeypatch, first, step):
    monkeypatch.setattr("time.pop", [0, 1].pop, raising=False)
    body = f"{first}\nMove(1)\nfor lap in range(990):\n    Move(3); Move(1)\n    {step}"
    timeline = timeline_of(find_solver(solver_file(tmp_path / "s.py", body, "import time\n")))
    assert timeline.shown(1850 * BEAT) is None and not timeline.is_same
    assert timeline.shown(BEAT)


def test_a_breakpoint_is_found_far_on_and_nothing_is_printed_twice(tmp_path, capsys):
    body = "print('once')\nfor lap in range(900):\n    Move(1); Move(3)\n"
    body += "    if lap == 700: breakpoint()"
    timeline = timeline_of(find_solver(solver_file(tmp_path / "s.py", body)))
    at = timeline.break_between(0, timeline.end)
    assert shown(timeline, at) == (1402, [("MyFindExit", 6, {"lap": "700"})], {})
    assert timeline.break_between(at, timeline.end) is None
    assert capsys.readouterr().out == "once\n"


@pytest.mark.parametrize("ending", ["while True: pass", "1 / 0"])
def test_feedback_has_the_prints_and_the_last_lines_of_a_long_run(tmp_path, ending):
    body = f"for lap in range(2000):\n    Move(1); Move(3)\nprint('done')\n{ending}"
    solver = find_solver(solver_file(tmp_path / "s.py", body))
    result = with_lines(mazesim.run(MAZE, solver, stall_seconds=0.2), solver, None, Watcher())
    assert result.record.prints[0].text == "done" and "1999" in dict(result.record.last.values)
    assert result.ending.start < 4000 * BEAT < result.ending.moments[-1].at
