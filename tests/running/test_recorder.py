import linecache
import os
import sys
from collections import OrderedDict, defaultdict, deque, namedtuple
from enum import Flag, IntEnum
from fractions import Fraction
from pathlib import Path

import pytest

import mazesim
from mazesim.core.cells import Cell
from mazesim.core.record import BEAT, Focus
from mazesim.language.privacy import hiding_own_folders
from mazesim.running.tracing import printing
from mazesim.running.tracing.values import Values
from mazesim.running.watching import Watcher
from mazesim.views.scene import Scene
from tests.support.making import SPIRAL, solver_file

MAZE = mazesim.Maze.from_text(SPIRAL, at="B2", start="C3")


@pytest.fixture
def record_of(tmp_path):
    def record_of(body, top="", traces=True):
        solver = solver_file(tmp_path / "s.py", body, top)
        return mazesim.run(MAZE, solver, watcher=Watcher(traces=traces)).record

    return record_of


def printed(record):
    return "".join(each.text for each in record.prints)


def brief(value):
    values = Values()
    return values.table[values.place_of(value)].text


def texts(window, place):
    return {name: window.values[part].text for name, part in window.values[place].parts}


def at_the_end(record):
    """Each call's line and variables, and the globals."""
    moment = record.last.moments[0]
    calls = [(call.line.number, texts(record.last, call.variables)) for call in moment.calls]
    return calls, texts(record.last, moment.calls[-1].shared)


def test_each_moment_has_its_line_and_the_replies_since_the_beat_before(record_of):
    body = """
        free = Can_I_Move(dRight)
        Move(dRight)
        print("at", Where_Am_I())
        Label(Get_Map().start)
        Was_I_Here(dLeft)
    """
    record = record_of(body, "from mazesim import Get_Map, Label, Where_Am_I\n")
    moments = record.window.moments[3:]
    assert [(*divmod(m.at, BEAT), m.calls[-1].line.number, m.printed) for m in moments] == [
        *((0, 4, 4, 0), (0, 5, 5, 0)),
        *((1, 0, 5, 0), (1, 1, 6, 0), (1, 2, 7, 6)),
        *((2, 0, 7, 6), (2, 1, 8, 6)),
    ]
    assert moments[1].replies == moments[2].replies == (("Can_I_Move(dRight)", "2", (3, 4)),)
    assert [reply.call for reply in moments[5].replies] == ["Where_Am_I()", "Get_Map()"]
    assert record.last.moments[0].replies == (("Was_I_Here(dLeft)", "1", (3, 3)),)
    assert printed(record) == "at D3\n" and {each.beats for each in record.prints} == {1}


@pytest.mark.parametrize("ending", ["12 / left", "Move(dUp)", "Move(7)", "return"])
@pytest.mark.parametrize("moments", [1, 100])
def test_the_end_has_its_line_and_its_values(record_of, ending, moments):
    record = record_of(f"left = 1\nMove(dRight)\nleft = 0\n{ending}\npass", "", Focus(0, moments))
    assert at_the_end(record) == ([(6, {"left": "0"})], {})


def test_a_name_never_shows_the_value_of_another_call(record_of):
    record = record_of("way = 55\nshare(0)", "way = 77\ndef share(left):\n    way / left\n")
    assert at_the_end(record) == ([(7, {"way": "55"}), (4, {"left": "0"})], {"way": "77"})


def test_only_the_first_hundred_variables_are_shown_and_none_that_python_made(record_of):
    many = "".join(f"v{n} = {n}\n" for n in range(101))
    [(_, own)], shared = at_the_end(record_of(f"__hidden__ = 1\n{many}", many))
    assert own == shared == {f"v{n}": str(n) for n in range(100)} | {"…": ""}


def test_a_robots_turns_are_beats_and_endless_ones_leave_its_face_true(record_of):
    top = "from mazesim.robot import *\n"
    record = record_of("for _ in range(1001): turn_right()\nforward()\nturn_left()", top, False)
    scene, faces = Scene(MAZE), []
    for beat in (0, 1, 2, record.beat_of(1), record.beats):
        scene.play_to(record, beat)
        faces.append((scene.moves, scene.heading))
    assert faces == [(0, 4), (0, 1), (0, 2), (1, 1), (1, 4)] and record.beats < 50


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("solver", ["universal", "right_hand", "depth_first"])
def test_the_referee_and_the_loop_proof_say_the_same_while_lines_are_followed(solver, strict):
    maze = mazesim.Maze.from_text("#######\n#.....#\n#.#S..#\n#......\n#######", at="B2")
    plain = mazesim.run(maze, solver, strict=strict)
    traced = mazesim.run(maze, solver, watcher=Watcher(traces=True), strict=strict)
    assert traced.message == plain.message and traced.record.window.moments


def test_a_helper_shows_its_own_globals_and_its_newest_text(record_of, tmp_path):
    helper = tmp_path / "counting.py"
    helper.write_text("# as it was at an earlier run\n")
    linecache.getlines(str(helper))
    helper.write_text(text := "count = 0\ndef fail():\n    global count\n    count += 1\n    1 / 0")
    record = record_of("import counting\ncounting.fail()", "count = 100\n")
    calls = record.last.moments[0].calls
    seen = [(Path(call.line.file).name, texts(record.last, call.shared)) for call in calls]
    assert seen == [("s.py", {"count": "100"}), ("counting.py", {"count": "1"})]
    assert record.sources[str(helper)] == text


def test_every_way_of_printing_is_kept_and_a_cut_is_shown(record_of):
    body = "import sys\nsys.stderr.write('a')\nsys.stdout.writelines('bc')\nprint('d' * 5000)"
    assert printed(record_of(body)) == f"abc{'d' * printing.LONGEST_PRINT}…\n"


def test_a_program_without_a_console_may_still_flush(record_of, monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    record = record_of("print('hello', flush=True)\nMove(dRight)")
    assert (printed(record), record.beats) == ("hello\n", 1)


def test_prints_name_no_folder_and_have_an_end(record_of, monkeypatch):
    monkeypatch.setattr(printing, "MOST_PRINTS", 4)
    record = record_of("for _ in range(9):\n    print(__file__, '/usr/lib/ \\\\\\\\a\\\\b\\\\')")
    assert (
        printed(record) == f"…{os.sep}s.py /usr/lib/ \\\\a\\b\\\n\n(Later prints are not kept.)\n"
    )


class Bot:
    def __init__(self, **attributes):
        vars(self).update(attributes)


class Slotted:
    __slots__ = ("row", "unset")

    def __init__(self):
        self.row = 3


class Heir(Slotted):
    __slots__ = ()


class Seen(set):
    def __iter__(self):
        raise AssertionError("The solver's own code ran.")


class Sly:
    __slots__ = ("row",)


class Slyer(Sly):
    __slots__ = ()
    row = property(lambda self: 1 / 0)


def with_first_key_last():
    table = OrderedDict(a=1, b=2)
    table.move_to_end("a")
    return table


@pytest.mark.parametrize(
    "value, words",
    [
        ({Cell(3, 3): [1, 2]}, "{C3: [1, 2]}"),
        (defaultdict(int, {(1, 2): 3}), "{(1, 2): 3}"),
        (with_first_key_last(), "{'b': 2, 'a': 1}"),
        (list(range(100)), "100 items: […, 92, 93, 94, 95, 96, 97, 98, 99]"),
        (deque([(Cell(3, 3), [1, 2])]), "[(C3, [1, 2])]"),
        ((1,), "(1,)"),
        (namedtuple("Step", "row col")(1, 2), "(1, 2)"),
        ({10, 9, 2}, "{2, 9, 10}"),
        (set(), "set()"),
        (Seen({1}), "{1}"),
        ("L" * 100 + "RRU", f"'{'L' * 30}…{'L' * 27}RRU'"),
        (bytearray(b"\1\2"), "[1, 2]"),
        (Fraction(1, 3), "1/3"),
        (1j, "1j"),
        (2**200, "an integer of 201 bits"),
        (IntEnum("Way", "UP").UP, "Way.UP"),
        (Flag("Sides", "LEFT")(0), "Sides(0)"),
        (Bot(heading=1, seen={2}), "Bot(heading=1, seen={2})"),
        (Bot(_heading=1), "Bot(_heading=1)"),
        (Bot(**{"": 1}), "Bot(=1)"),
        (Heir(), "Heir(row=3)"),
        (Slyer(), "a Slyer"),
    ],
    ids=lambda each: each[:20] if isinstance(each, str) else "",
)
def test_a_value_in_a_few_words(value, words):
    assert brief(value) == words


def test_a_value_that_holds_itself_stays_short():
    knot = []
    knot += [knot] * 100
    assert len(brief(knot)) < 100


def test_neither_end_of_a_long_text_names_a_folder(tmp_path):
    for extra in range(0, 40, 3):
        values = Values(hiding_own_folders(tmp_path))
        values.place_of(f"{tmp_path} " * 99 + " " * extra)
        assert tmp_path.name[-6:] not in values.table[0].text


def test_showing_a_value_runs_none_of_the_solvers_code():
    ran = []

    def spy(result):
        return lambda *args: ran.append(args) or result

    hooks = {"__eq__": spy(False), "__hash__": spy(1), "__getattribute__": spy(None)}
    meta = type("Meta", (type,), hooks)
    hooks |= {"__repr__": spy(""), "__len__": spy(0), "__dict__": property(spy({}))}
    hooks |= {name: spy([]) for name in ("__iter__", "__reversed__", "__getitem__", "items")}
    bases = (object, list, tuple, dict, set, deque, int, str, OrderedDict)
    sly = [meta("Sly", (base,), hooks)() for base in bases]
    held = [*sly, type(sly[0]), OrderedDict({sly[0]: 1}), {sly[0]}]
    ran.clear()
    values = Values()
    assert len(values.table[values.place_of(held)].parts) == 12 and ran == []
