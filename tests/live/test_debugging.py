"""The panel, notes, and the buttons that steer a run, in every spreadsheet program."""

import mazesim
from mazesim import Maze
from mazesim.core.settings import Settings
from mazesim.palette import NAMED_PAINTS, PLAYER, TRAIL
from mazesim.workbook import panel
from mazesim.workbook.build import workbook
from tests.support.making import eventually, solver_file
from tests.support.users import turn_is_taken

RED, BLUE, PURPLE = (NAMED_PAINTS[name] for name in ("red", "blue", "purple"))
OWN_GREEN = 0x00B050
NOTES = "from mazesim import Label, Paint\n"
COUNTS = """
for count in range(1, 3):
    free = Can_I_Move(dRight)
    print("=free", free)
    Move(dRight)
    Label(count)
Paint("red", "D3")
while True: Move(dDown)
"""


def reopened(user, path, mazes, settings, **more):
    path.write_bytes(workbook(mazes, settings, macros=True, **more))
    user.close_workbook()
    user.open(path)


def test_a_run_is_stepped_both_ways_sped_up_and_cleared(busy_user, folder):
    user = busy_user
    solver_file(folder / "my_solver.py", COUNTS, NOTES)
    user.set("WaitAfterMove", 2000)
    user.fill("E3", OWN_GREEN)
    before = user.values() | {"A2": panel.solver_line("my_solver.py")}

    user.click("step")
    said = user.wait_for("Paused: move 1")
    assert "Move(dRight)  ◄" in said and "Can_I_Move(dRight) → 2  (looked at D3)" in said
    assert "count = 1  ·  free = 2 Printed =free 2" in said
    assert (user.colours(), user.labels()) == ({"C3": TRAIL, "D3": PLAYER, "E3": OWN_GREEN}, {})
    user.click("step")
    user.wait_for("Label(count)  ◄")
    user.click("step")
    assert "=free 2 =free 1" in user.wait_for("Paused: move 2")
    assert user.labels() == {"D3": "1"}

    user.click("back")
    assert "=free 1" not in user.wait_for("Paused: move 1")
    assert user.colours() == {"C3": TRAIL, "D3": PLAYER, "E3": OWN_GREEN}
    user.click("back")
    eventually(lambda: not user.labels())

    for milliseconds in (1000, 500, 200):
        user.click("faster")
        user.wait_for(f" {milliseconds} ms a move")
    assert user.setting("WaitAfterMove") == 200
    assert "walked into the wall at E6" in user.press("start")
    assert all(words in user.panel() for words in ("(6,5)", "Hit wall, after 4 moves"))
    assert (user.colours()["D3"], user.colours()["E6"]) == (RED, RED)
    assert user.labels() == {"D3": "1", "E3": "2"}

    user.click("back")
    assert "(6,5)" not in user.wait_for("Paused: move 4")
    assert "E6" not in user.colours()
    user.press("clear")
    assert (user.values(), user.colours()) == (before, {"E3": OWN_GREEN})


def test_pause_holds_a_run_and_start_takes_up_an_edited_solver(busy_user, folder):
    user, paces = busy_user, "for lap in range(10**6): Move(dRight); Move(dLeft); print(lap)"
    solver_file(folder / "my_solver.py", paces)
    user.set("WaitAfterMove", 20)
    user.click("start")
    user.wait_for("Running")
    user.click("pause")
    paused = user.wait_for("Paused")
    user.click("slower")
    assert user.wait_for("50 ms a move") == paused.replace("20 ms", "50 ms")
    user.click("pause")
    user.wait_for("Running")
    user.click("step")
    user.wait_for("Paused")
    solver_file(folder / "my_solver.py", "Move(dRight)")
    assert "It gave up" in user.press("start")
    runs = user.values("Runs")
    assert (runs["D2"], runs["D3"]) == ("stopped", "gave_up")
    user.click("step")
    user.wait_for("Paused: move 1")
    user.close_workbook()
    eventually(lambda: not is_at_work(user))


def test_step_never_goes_through_a_wall_that_was_typed_in_a_pause(busy_user):
    busy_user.click("step")
    busy_user.wait_for("Paused: move 1")
    busy_user.select("G5")
    busy_user.click("step")
    busy_user.wait_for("Paused: move 2")
    busy_user.select("C3")
    busy_user.type("E4", 1)
    busy_user.click("step")
    busy_user.wait_for("Paused: move 1")


def test_the_wave_heeds_pause_and_gives_way_to_a_run(busy_user):
    user = busy_user
    user.set("WaitAfterMove", 2000)
    user.click("path")
    eventually(user.labels, 120)
    user.click("pause")
    user.wait_for("Shortest path (paused)")
    user.click("faster")
    eventually(lambda: user.setting("WaitAfterMove") == 1000)
    user.click("start")
    user.wait_for("Shortest path The wave")
    user.click("step")
    user.wait_for("Paused: move 1")
    assert user.labels() == {}


def is_at_work(user):
    if desktop := getattr(user, "desktop", None):
        return desktop.runs("mazesim.live")
    return turn_is_taken()


def test_a_label_never_replaces_a_value_or_a_formula_and_is_no_wall(user, folder):
    labels = "for cell in 'C3', 'D3', 'E3', 'E4', 'E5', 'B2': Label('=1', cell)"
    solver_file(folder / "my_solver.py", labels, NOTES)
    user.type("D3", 0)
    user.type_a_blank_formula("E4")
    before = user.drawing()
    user.press("start")
    assert user.labels() == dict.fromkeys(["C3", "E3", "E5"], "=1")
    user.type("E5", ".")
    assert "is 8 moves" in user.press("path")
    user.press("clear")
    assert (user.labels(), user.drawing()) == ({}, before | {"E5": "."})
    assert user.formula("E4") == '=""'


def test_the_lap_and_the_opening_are_shown_and_named(any_user, folder):
    user = any_user
    solver_file(folder / "my_solver.py", "while True: Move(dRight); Move(dLeft)")
    assert "opening at E3" in user.press("start")
    colours = user.colours()
    assert (sorted([colours["C3"], colours["D3"]]), colours["E3"]) == ([PURPLE, PLAYER], BLUE)
    assert "Purple: the lap. Blue: the opening never tried." in user.panel()


def test_the_view_follows_the_player_and_the_panel_follows_the_view(user, folder):
    rows = ["#" * 63, "#S" + "." * 60 + "#", *["#" * 61 + ".#"] * 40, "#" * 61 + "F#", "#" * 63]
    maze = Maze.from_text("\n".join(rows), at="B2").with_rules(wait_after_move=0)
    reopened(user, folder / "long.xlsm", {"Long": maze}, Settings(maze.rules, task="Go far."))
    before = user.values() | {"A2": panel.solver_line("universal")}
    assert "Task Go far. Ready" in user.panel()
    assert "escaped" in user.press("start")
    corner = user.corner()
    assert corner.row in range(20, 44) and corner.col in range(20, 63)
    assert user.values()[f"A{corner.row}"].endswith("Task") and "A3" not in user.values()
    user.press("clear")
    assert user.values() == before


def test_check_adds_the_smallest_maze_that_beats_the_sheets_own_solver(any_user, folder, spiral):
    user = any_user
    maze, own = mazesim.load(spiral), {"Maze": {"Solver": "gives_up.py"}}
    reopened(user, folder / "own.xlsm", {"Maze": maze}, Settings(maze.rules), sheet_settings=own)
    solver_file(folder / "gives_up.py", "for way in 1, 2, 3, 4: Can_I_Move(way)")
    assert "This maze beats gives_up.py" in user.press("check")
    assert user.where()[0] == "beats gives_up"
    assert len(user.drawing()) < 16
    assert "gives_up.py: It gave up" in user.press("start")


def test_replay_writes_a_page_of_the_run_and_paints_nothing(any_user, folder):
    user = any_user
    assert "Wrote mazesim-replay.html, beside this workbook" in user.press("replay")
    assert "escaped in 8 moves" in (folder / "mazesim-replay.html").read_text(encoding="utf-8")
    assert user.colours() == {}


def test_with_no_run_the_speed_changes_and_pause_says_what_to_do(any_user):
    user = any_user
    assert user.press("slower") == "The next run goes at 5 ms a move."
    assert user.setting("WaitAfterMove") == 5
    assert "Press Start or Step first" in user.press("pause")


def test_the_panel_names_no_folder(any_user):
    user = any_user
    user.set("Solver", "missing.py")
    assert "missing.py is missing" in user.press("start")
    assert "mazes" not in user.panel()


def test_another_sheet_that_comes_to_the_front_is_not_scrolled(user, folder):
    maze = Maze.from_text("#" * 63 + "\n#S" + "." * 59 + "F#\n" + "#" * 63, at="B2")
    settings = Settings(maze.rules.changed(wait_after_move=50))
    reopened(user, folder / "two.xlsm", {"Long": maze, "Other": maze}, settings)

    def look_elsewhere():
        eventually(user.colours, 120)
        user.go_to("Other")

    assert "escaped" in user.press("start", look_elsewhere)
    assert user.corner().col == 2


def test_a_robot_has_a_face_and_the_last_runs_wall_is_gone(busy_user, folder):
    user, top = busy_user, "from mazesim.robot import *\n"
    solver_file(folder / "my_solver.py", "turn_right()\nforward(3)", top)
    assert "walked into the wall at F3" in user.press("start")
    assert "no hint here" in user.press("hint")
    user.press("start")
    user.click("step")
    assert "(3,6)" not in user.wait_for("move 0  ·  1 turn")
    assert (user.labels(), user.colours()) == ({"C3": "►"}, {"C3": PLAYER})
    user.click("back")
    eventually(lambda: user.labels() == {"C3": "▲"})


def test_what_a_call_of_its_own_function_gave_is_marked_as_changed(busy_user, folder):
    solver_file(folder / "my_solver.py", "same = 1\nnew = two()\npass", "def two(): return 2\n")
    for line in (1, 2, 3, 4, 5, 2, 6):
        busy_user.click("line")
        said = busy_user.wait_for(f"line {line} is next")
    assert "*new = 2" in said and "*same" not in said


def test_a_solver_that_spins_is_followed_line_by_line(busy_user, folder):
    solver_file(folder / "my_solver.py", "n = 0\nwhile True:\n    n += 1")
    for button in ("step", "start"):
        busy_user.click(button)
        busy_user.wait_for("makes no move. Press Line")
        for line in (1, 2, 3, 4, 5, 4):
            busy_user.click("line")
            said = busy_user.wait_for(f"line {line} is next")
        assert "*n = 1" in said
        busy_user.click("clear")
        busy_user.wait_for("Ready")
