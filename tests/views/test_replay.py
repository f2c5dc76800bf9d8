import re
from collections import Counter
from dataclasses import replace

import pytest

import mazesim
from mazesim import generate, palette
from mazesim.actions.timeline import Timeline, with_the_end
from mazesim.core.cells import Cell, dDown, dRight
from mazesim.core.generators.extras import with_thin_walls
from mazesim.core.record import BEAT, Focus, Record
from mazesim.running.solver import find_solver
from mazesim.running.watching import Watcher
from mazesim.views import replay
from mazesim.views.scene import COLOURS, Look, Scene, noted_cells
from tests.support.browser import chromium
from tests.support.making import SPIRAL, solver_file

MAZE = mazesim.Maze.from_text(SPIRAL, at="B2", start="C3")
NOTES = "from mazesim import Label, Paint\n"
MARKUP = "</script><img src=x onerror=alert(1)><!--"
WANDER = """
    heading, count = dRight, 0
    while count < 40:
        count += 1
        heading = heading % 4 + 1
        while not Can_I_Move(heading):
            heading = (heading + 2) % 4 + 1
        if count % 2:
            Move(heading)
        else:
            Move(heading)
    raise ValueError
"""
FAULT_ON_LINE_84 = "Move(dRight)\n" + "pass\n" * 80 + "Move(dUp)"

# The colour of the canvas at a point in each cell: 0 is its top left corner, and 0.5 its centre.
PIXELS = """([places, part]) => {
  const { x, y, width, height } = sheet.view, copy = new OffscreenCanvas(width, height);
  const pen = copy.getContext("2d", { willReadFrequently: true });
  pen.drawImage(sheet.canvas, 0, 0);
  return places.map(([row, col]) => {
    const [red, green, blue] = pen.getImageData(x(col + part), y(row + part), 1, 1).data;
    return (red << 16) | (green << 8) | blue;
  });
}"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def run(tmp_path):
    def run(body, top="", maze=MAZE, moments=10_000):
        solver = find_solver(solver_file(tmp_path / "s.py", body, top))
        result = mazesim.run(maze, solver, watcher=Watcher(traces=Focus(0, moments, pauses=True)))
        return with_the_end(result, solver, None, Watcher())

    return run


@pytest.fixture
def page_of(browser, tmp_path):
    """A run's page, which must make no complaint and no request, and name no folder."""
    pages, trouble = [], []

    def page_of(result, width=1366, height=768, verdict=None, **options):
        (file := tmp_path / "run.html").write_bytes(replay.replay_page(result, verdict))
        assert tmp_path.name not in file.read_text(encoding="utf-8")
        pages.append(
            page := browser.new_page(viewport={"width": width, "height": height}, **options)
        )
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda complaint: trouble.append(complaint))
        page.on("request", lambda request: request.url == file.as_uri() or trouble.append(request))
        page.goto(file.as_uri())
        return page

    yield page_of
    for page in pages:
        page.close()
    assert trouble == []


def lit_line(page):
    return page.eval_on_selector_all(
        "#source li", "all => all.findIndex(li => li.matches('.lit')) + 1"
    )


def pairs(page, part):
    rows = page.locator(f"#{part} :is(div, summary)").all_text_contents()
    return dict(re.split(" [=→] ", row, maxsplit=1) for row in rows)


def centre(page, name):
    x, y = page.evaluate("place => painter.centre(place)", Cell.parse(name).place)
    canvas = page.locator("canvas").bounding_box()
    return canvas["x"] + x, canvas["y"] + y


def is_inside(page, part, whole):
    inner, outer = (page.locator(each).bounding_box() for each in (part, whole))
    return all(
        outer[edge] - 1 <= inner[edge]
        and inner[edge] + inner[size] <= outer[edge] + outer[size] + 1
        for edge, size in (("x", "width"), ("y", "height"))
    )


def picture(page):
    return page.eval_on_selector("canvas", "canvas => canvas.toDataURL()")


def test_play_step_back_and_scrub(run, page_of):
    page = page_of(result := run(WANDER, maze=generate("prim", 21, 31, seed=2)))

    def shown_move():
        move = int(page.inner_text("#move"))
        assert page.inner_text("#cell") == result.path[move]
        assert lit_line(page) == ((10 if move % 2 else 12) if move else 0)
        assert pairs(page, "variables").get("count") == (str(move) if move else None)
        return move

    page.select_option("#speed", "5")
    page.click("#play")
    page.wait_for_selector("#move:text-matches('^[3-9]$|^[12][0-9]$')")
    page.click("#play")
    paused = shown_move()
    page.click("#back")
    assert shown_move() == paused - 1
    for move in (29, 2, 35, 0, 17):
        page.fill("#scrub", str(move))
        assert shown_move() == move
    for key, move in (("ArrowRight", 18), ("ArrowLeft", 17), ("Home", 0), ("ArrowLeft", 0)):
        page.keyboard.press(key)
        assert shown_move() == move
    page.keyboard.press("End")
    assert (lit_line(page), pairs(page, "variables")["count"]) == (13, "40")
    page.keyboard.press("ArrowLeft")
    assert shown_move() == 40


def test_lines_breakpoints_and_jumps_in_a_long_run(run, page_of):
    body = """
        Move(dRight); Move(dRight)
        for lap in range(10**6):
            Move(dLeft)
            if lap == 49_995:
                late = True
            Move(dRight)
    """
    page = page_of(run(body, maze=MAZE.with_rules(iterations_limit=100_000), moments=1000))

    def press(*buttons):
        for name in buttons:
            page.get_by_role("button", name=name, exact=True).click()
        return page.inner_text("#move"), lit_line(page)

    assert press("Line back") == ("100,000", 5) and pairs(page, "variables")["lap"] == "49999"
    assert "Since move 2 it has been repeating the same lap of 2" in page.inner_text("#remark")
    assert press("Newest") == ("2", 3)
    assert [press("Line"), press("Line"), press("Line")] == [("2", 4), ("2", 5), ("3", 6)]
    assert [press("Back"), press("Line back"), press("Step")] == [("3", 5), ("2", 5), ("3", 5)]
    page.mouse.click(*centre(page, "D3"))
    assert press("Go to") == ("5", 5) and page.inner_text(".changed") == "lap = 1"
    page.select_option("#speed", "100000")
    press("Breakpoint on line 7", "Play")
    page.wait_for_selector("#remark:has-text('breakpoint')")
    assert press() == ("99,993", 7) and pairs(page, "variables") == {"lap": "49995"}
    page.fill("#scrub", "50000")
    assert "the start and the end" in page.inner_text("#variables")


def test_each_call_has_its_own_variables_and_lists_unfold(run, page_of):
    top = "way = 77\ndef dive(n, seen):\n    seen.append([n])\n"
    top += "    dive(n - 1, seen) if n else 1 / 0\n"
    page = page_of(run("way = 55\ndive(1, [])", top), verdict=(False, "Not passed yet."))
    assert (page.inner_text("#outcome"), page.inner_text("#message")) == (
        "not passed",
        "Not passed yet.",
    )
    calls, variables = (page.get_by_role("region", name=name) for name in ("Calls", "Variables"))
    assert pairs(page, "variables") == {"n": "0", "seen": "[[1], [0]]", "way": "77"}
    variables.get_by_text("seen").click()
    assert pairs(page, "variables")["[1]"] == "[0]"
    calls.get_by_text("dive, line 5").nth(1).click()
    assert pairs(page, "variables").items() >= {("n", "1"), ("[1]", "[0]")}
    calls.get_by_text("MyFindExit").click()
    assert variables.inner_text().split() == [
        "Variables",
        *["In", "MyFindExit", "way", "=", "55", "Globals", "way", "=", "77"],
    ]
    assert lit_line(page) == 8


def test_each_call_has_the_globals_of_its_file_and_what_a_call_gave_is_marked(
    run, page_of, tmp_path
):
    (tmp_path / "helper.py").write_text("steps = 7\ndef two(): return 2")
    page = page_of(run("same = 1\nnew = helper.two()\npass", "import helper\nsteps = 100\n"))
    changed = page.locator(".changed").all_inner_texts
    page.keyboard.type("k")
    assert changed() == ["new = 2"]
    page.keyboard.type("k")
    assert (pairs(page, "variables"), changed()) == ({"steps": "7"}, [])
    page.get_by_role("region", name="Calls").get_by_text("MyFindExit").click()
    assert (pairs(page, "variables"), changed()) == ({"same": "1", "steps": "100"}, [])


def test_a_robot_faces_the_way_that_it_has_turned(run, page_of):
    page = page_of(
        run(
            "turn_right(); Label(1); forward(); turn_left()",
            "from mazesim.robot import *\n" + NOTES,
        )
    )
    seen = []
    for key in ("Home", *["ArrowRight"] * 4):
        page.keyboard.press(key)
        row, col = Cell.parse(page.inner_text("#cell")).place
        tips = page.evaluate(PIXELS, [[(row - 0.44, col), (row, col + 0.44)], 0.5])
        seen.append((page.inner_text("#event"), tips.index(palette.PLAYER)))
    assert seen == [
        ("", 0),
        ("· faces right", 1),
        ("· label 1 in C3", 1),
        ("", 1),
        ("· faces up", 0),
    ]


def test_users_text_stays_text(run, page_of):
    body = f"note = {MARKUP!r}\nprint(note, __file__)\nLabel('<img>')\nraise ValueError(note)"
    page = page_of(result := run(body, NOTES, replace(MAZE, name=MARKUP)))
    assert page.inner_text("#message") == result.message
    for part in ("#title", "#message", "#source", "#variables", "#prints"):
        assert MARKUP in page.inner_text(part)
    page.click("#back")
    page.mouse.move(*centre(page, "C3"))
    assert all("<img>" in page.inner_text(part) for part in ("#event", "#told"))
    assert page.locator("img").count() == 0


def test_each_view_control_changes_the_picture(run, page_of):
    page, pictures = page_of(run("Move(1); Move(3); Move(1)")), set()
    for key in "0hr+":
        page.keyboard.press(key)
        pictures.add(picture(page))
    assert len(pictures) == 4


@pytest.mark.parametrize(
    "solver, extras",
    [("lee_wave", {}), ("flood_fill", {}), ("dijkstra", {"floors": 3, "terrain": True})],
)
def test_it_agrees_with_the_scene_at_any_beat(page_of, solver, extras):
    maze = generate("prim", 9, 11, seed=2, **extras)
    result = mazesim.run(maze, solver, watcher=Watcher(traces=Focus(moments=10**5)))
    page, record, timeline = page_of(replace(result, named={})), result.record, Timeline(None)
    timeline.record = record
    scene = Scene(result.maze, [*result.trail, *noted_cells(record)])
    rect, beats = scene.rect, record.beats
    places = [(rect.top + r, rect.left + c) for r in range(rect.height) for c in range(rect.width)]
    labels = "places => places.map(place => run.notes.at('label', run.area.index(...place)))"
    for beat in (beats - 1, 1, beats // 2, beats - 9, beats * 3 // 4, 7):
        page.fill("#scrub", str(beat))
        scene.play_to(record, beat)
        assert page.inner_text("#position").startswith(f"Move {scene.moves} of")
        assert page.inner_text("#cell") == Cell(*scene.player)
        assert page.evaluate(labels, places) == [scene.labels.get(place) for place in places]
        moment, _, values = timeline.shown(beat * BEAT)
        parts = (*values[moment.calls[-1].variables].parts, *values[moment.calls[-1].shared].parts)
        assert pairs(page, "variables") == {name: values[part].text for name, part in parts}
        drawn = page.evaluate(PIXELS, [places, 0.13])
        for colour, look in zip(drawn, scene.looks, strict=True):
            assert look == Look.PLAYER or colour == COLOURS[look]


def test_a_stair_tells_where_it_leads_and_the_cost_is_beside_the_cheapest(page_of):
    maze = generate("braided", 9, 11, seed=2, floors=2, terrain=True)
    page = page_of(result := mazesim.run(maze, "explorer"))
    assert result.cost > result.cheapest
    assert page.inner_text("#cost") == f"Cost {result.cost} (cheapest {result.cheapest})"
    name, one, other = maze.stairs[0]
    page.mouse.move(*centre(page, one))
    assert page.inner_text("#told").endswith(f"stair {name} to {other}")


def test_borders_are_drawn_where_the_maze_has_them(page_of):
    maze = with_thin_walls(generate("prim", 9, 11, seed=2, goal="finish"))
    page, cells = page_of(mazesim.run(maze, "depth_first")), list(maze.rect.cells())
    for way, (down, right) in ((dRight, (0.5, 1)), (dDown, (1, 0.5))):
        drawn = page.evaluate(PIXELS, [[(c.row + down, c.col + right) for c in cells], 0])
        assert [c == palette.SLATE for c in drawn] == [maze.has_border(c, way) for c in cells]


def test_a_label_is_drawn_and_can_be_taken_off(run, page_of):
    page, pictures = page_of(run("Move(1); Label(5); Label(6); Label(None); Move(3)", NOTES)), []
    for beat in "234":
        page.fill("#scrub", beat)
        pictures.append(picture(page))
    assert len(set(pictures)) == 3
    assert page.inner_text("#position") == "Move 1 of 2, at D3 · no label in D3"


def test_prints_and_answers_come_at_their_beats(run, page_of):
    page = page_of(run("print(1); Can_I_Move(1); Move(1)\nMove(1)\nprint(2); Was_I_Here(3)"))
    seen = []
    for key in ("Home", "ArrowRight", "ArrowRight", "ArrowRight", "Home"):
        page.keyboard.press(key)
        seen.append((page.text_content("#prints"), pairs(page, "answers")))
    assert seen == [
        ("", {}),
        ("1\n", {"Can_I_Move(dRight)": "2 D3"}),
        ("1\n", {}),
        ("1\n2\n", {"Was_I_Here(dLeft)": "1 D3"}),
        ("", {}),
    ]


@pytest.mark.parametrize(
    "body, kind, words",
    [
        ("Move(dUp)", "wall", "the wall that was hit"),
        ("while True:\n    Move(1); Move(3)", "lap", "the lap"),
        ("Move(1)", "opening", "the opening never tried"),
        ("for d in (1, 1, 2, 2, 3, 3, 2, 2): Move(d)\nCan_I_Move(1)", "sight", "the line of sight"),
    ],
)
def test_what_the_message_names_is_marked(run, page_of, body, kind, words):
    page = page_of(result := run(body))
    cell = max(result.named[kind])
    assert page.evaluate(PIXELS, [[cell.place], 0.2]) == [
        palette.NAMED_PAINTS[palette.POINTERS[kind]]
    ]
    assert words in page.inner_text("#legend") and page.inner_text(f"#legend .{kind}")
    page.mouse.move(*centre(page, cell))
    assert page.inner_text("#told").endswith(words)
    page.keyboard.press("Home")
    assert not page.inner_text("#told").endswith(words)


def test_a_cell_tells_of_itself_to_mouse_finger_and_keys(run, page_of):
    page = page_of(run("Move(1); Paint('red'); Move(1); Move(3)", NOTES), has_touch=True)
    page.touchscreen.tap(*centre(page, "B2"))
    page.wait_for_selector("#told:text-is('B2: wall')")
    page.mouse.move(*centre(page, "D3"))
    assert page.inner_text("#told") == "D3: 2 visits, painted red"
    page.keyboard.press("Home")
    assert page.inner_text("#told") == "D3: 0 visits"
    page.keyboard.press("Shift+ArrowLeft")
    assert page.inner_text("#told") == "C3: 1 visit, start"


@pytest.mark.parametrize("size", [(1366, 768), (390, 720), (844, 390), (360, 640)])
def test_the_controls_the_maze_and_the_line_at_fault_are_seen_together(run, page_of, size):
    result = run(FAULT_ON_LINE_84)
    page = page_of(replace(result, message=result.message * 9), *size)
    assert lit_line(page) == 84 and is_inside(page, ".lit", "#source")
    assert page.eval_on_selector("html", "html => [html.scrollWidth, html.scrollHeight]") == [*size]
    for part, least in (("#play", 30), ("#scrub", 10), ("#sheet", 150), ("#source", 90)):
        assert is_inside(page, part, "body")
        assert page.locator(part).bounding_box()["height"] >= least


@pytest.mark.parametrize("first", ["pass", "Move(dRight)"])
def test_the_end_shows_the_values_at_the_failure(run, page_of, first):
    page = page_of(run(f"left, seen = 1, {{1: [2]}}\n{first}\nleft = 0\nspeed = 12 / left"))
    assert (lit_line(page), pairs(page, "variables")) == (6, {"left": "0", "seen": "{1: [2]}"})


def test_a_fault_in_a_helper_opens_its_file(run, page_of, tmp_path):
    (tmp_path / "sums.py").write_text("def share(left):\n    return 12 / left\n")
    page = page_of(run("Move(1)\nsums.share(0)", "import sums\n"))
    assert page.inner_text("#file") == "sums.py, line 2: the run ended here"
    assert "12 / left" in page.inner_text(".lit")
    page.click("#back")
    assert page.inner_text("#file") == "s.py, line 4"


def test_space_presses_the_focused_button(run, page_of):
    page = page_of(run(WANDER))
    page.focus("#first")
    page.keyboard.press(" ")
    page.focus("#step")
    page.keyboard.press(" ")
    assert (page.inner_text("#move"), page.inner_text("#play")) == ("1", "Play")


def test_keys_work_after_choosing_a_speed(run, page_of):
    page = page_of(run(WANDER))
    page.focus("#speed")
    page.select_option("#speed", "5")
    for key in ("Home", "ArrowRight", "ArrowDown"):
        page.keyboard.press(key)
    assert (page.inner_text("#move"), page.input_value("#speed")) == ("1", "2")


def test_keys_work_in_a_russian_layout(run, page_of):
    page = page_of(run(WANDER))
    for key, code in (("\u0440", "KeyH"), ("\u041a", "KeyR")):
        page.dispatch_event("body", "keydown", {"key": key, "code": code})
    assert page.is_checked("#heat") and page.is_checked("#route")


def test_a_zoomed_maze_is_panned_by_dragging_and_by_keys(run, page_of):
    page = page_of(run("pass", maze=generate("prim", 61, 61, seed=2)))
    for _ in range(4):
        page.keyboard.press("+")

    def corner():
        return page.eval_on_selector("#sheet", "box => [box.scrollLeft, box.scrollTop]")

    page.eval_on_selector("#sheet", "box => box.scrollTo(1200, 1200)")
    page.mouse.move(300, 400)
    page.mouse.down()
    page.mouse.move(250, 430)
    page.mouse.up()
    assert corner() == [1250, 1170] and is_inside(page, "canvas", "#sheet")
    page.focus("#sheet")
    for _ in range(12):
        page.keyboard.press("ArrowLeft")
    assert corner()[0] < 1250


def test_a_player_far_outside_stays_in_view(run, page_of):
    page = page_of(run("for way in [1, 1, 2, 2, 3, 3, 2, 2] + [1] * 90:\n    Move(way)"))
    assert page.inner_text("#cell") == "CO7"
    assert page.evaluate(PIXELS, [[Cell.parse("R7").place], 0.5]) == [palette.PLAYER]


def test_the_controls_agree_after_the_browsers_back(run, page_of):
    page = page_of(run(WANDER))
    page.fill("#scrub", "7")
    page.check("#heat")
    page.goto("about:blank")
    page.go_back()
    assert page.input_value("#scrub") == page.inner_text("#move")
    assert page.is_checked("#heat") == page.is_visible("#heat-key")


def test_a_run_that_is_cut_short_drops_what_came_later(run, page_of, monkeypatch):
    monkeypatch.setattr(replay, "MOST_MOVES", 1)
    page = page_of(run("Move(1); Label(1); print(1); Move(1); Label(2); print(2); 1 / 0", NOTES))
    assert (page.get_attribute("#scrub", "max"), page.text_content("#prints")) == ("2", "1\n")
    assert (page.inner_text("#cell"), lit_line(page)) == ("D3", 0)


@pytest.mark.parametrize("kept", [0, 5])
def test_a_run_that_was_killed_has_fewer_moments(run, page_of, kept):
    result = run("Move(1); Label(1); Move(1)", NOTES)
    window = result.record.window
    window = window._replace(end=None, moments=window.moments[:kept])
    page, lines = (
        page_of(replace(result, record=replace(result.record, window=window, last=None))),
        [],
    )
    for key in ("Home", *["ArrowRight"] * 4):
        page.keyboard.press(key)
        lines.append(lit_line(page))
    assert lines == [0, 4 * bool(kept), 0, 0, 0]


def test_long_jumps_keep_count_of_the_visits(run, page_of):
    steps = bytearray([1, 1, 3, 3] * 300_000)
    page = page_of(replace(run("pass"), record=Record(steps), named={}))
    page.mouse.move(*centre(page, "D3"))
    for move in (3, 999_999, 500_001, 1_199_999, 260_000):
        page.fill("#scrub", str(move))
        visits = Counter(MAZE.walk(MAZE.start.place, steps[:move]))[3, 4]
        assert page.inner_text("#told") == f"D3: {visits:,} visits"


def test_a_value_that_stays_the_same_is_sent_once(run):
    result = run("plan = 'UNCHANGED'.lower()\nfor n in range(100): pass")
    assert replay.replay_page(result).count(b"unchanged") == 2  # in the window, and at the end
