"""The command, and what it puts into a page. None of this needs a browser."""

import hashlib
import json
import random
import re
import shutil
import threading
import zipfile
import zlib
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy
import openpyxl
import pytest
from openpyxl.styles import Border, PatternFill, Side

import mazesim
from mazesim import BadInput, generate
from mazesim.browser.contents import blank_file, contents_of
from mazesim.browser.opening import open_file, twins_of
from mazesim.browser.page_id import page_id
from mazesim.browser.runtime import _as_text
from mazesim.browser.saving import as_workbook
from mazesim.browser.sheet import Sheet
from mazesim.browser.worker.code_files import code_in, zipped
from mazesim.core.settings import Settings
from mazesim.course import starter
from mazesim.running.pyodide import third_party
from mazesim.workbook import build
from tests.support.making import ROOT, SPIRAL, answer, cells, maze_sheets, refusal, workbook


def lessons(path, **solvers):
    mazes = dict.fromkeys(solvers, generate("prim", 5, 5))
    own = {name: {"Solver": file} for name, file in solvers.items()}
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(build.workbook(mazes, Settings(), False, sheet_settings=own))
    return path


def test_the_command_names_the_files_that_it_took_and_those_that_may_be_answers(site, here):
    shutil.copytree(site / "course", "course")
    shutil.copy(ROOT / "examples/course/lesson03.py", "course")
    Path("course/lesson05.py").unlink()
    said = answer("page", "course/course.xlsm", "--out", "c.html")
    assert len(said["sheets"]) == len(said["files"]) == 17
    assert "may hold your answers: lesson03.py." in said["message"]
    assert "own starting files: lesson05.py." in said["message"]
    assert ".html" in refusal("page", "--out", "c.txt")


def from_text(text):
    parts = numpy.frombuffer(text.encode("latin-1"), "uint8").reshape(8, -1)
    tops = (parts[7] >> numpy.arange(7, dtype="uint8")[:, None]) << 7
    return (parts[:7] & 127 | tops).tobytes()


def test_the_packed_python_has_nothing_that_html_would_change_or_take_for_its_end():
    data = b"</script><!--<script>\0\r\n<</ \xbc\xaf\xbc\xa1\x80\x8d" + bytes(range(256))
    text = _as_text(data).decode()
    assert not re.search("</|<!|\0|\r", text)
    assert from_text(text).startswith(data)


def test_a_page_is_small_and_has_its_notices_and_a_snapshot_but_no_folder_of_ours(site):
    page = (site / "course.html").read_bytes().decode()
    assert len(page.encode()) < 11_720_000
    for notice in ("Mozilla Public", "Marijn Haverbeke", "John McNamara", "2010 openpyxl"):
        assert notice in page
    text = page.partition('id="runtime"')[2].partition(">")[2].partition("</")[0]
    packed = zlib.decompressobj(31).decompress(from_text(text))
    sizes = dict(json.loads(packed.partition(b"\n")[0]))
    assert sizes["snapshot"] < 14_000_000  # with its empty stack it would be 26 million
    for folder in (site, ROOT / "mazesim"):
        assert str(folder) not in page and str(folder).encode() not in packed


def test_only_files_beside_the_workbook_go_in_and_none_is_run(here):
    Path("secret.py").write_text("PASSWORD = 1")
    book = lessons(here / "class/l.xlsx", A="one", B="../secret.py", C=str(here / "secret.py"))
    Path("class/one.py").write_text("import helper, math\nopen('ran', 'w')")
    Path("class/helper.py").write_text("import one")
    Path("class/answers.py").write_text("42")
    files = contents_of(book).files
    assert [*files] == ["one.py", "helper.py", "secret.py"] and files["secret.py"] == blank_file()
    assert not Path("ran").exists()


def test_with_no_workbook_it_takes_nothing_from_the_current_folder(here):
    starter.create(here)
    Path("my_solver.py").write_text("# private")
    assert "private" not in contents_of(None).files["my_solver.py"]
    assert contents_of(Path("maze.xlsm")).files == {"my_solver.py": "# private"}


def test_hidden_sheets_stay_out_and_one_that_is_too_big_is_named(here):
    book = openpyxl.load_workbook(workbook("m.xlsx", cells(SPIRAL)))
    book.create_sheet("Answers").sheet_state = "hidden"
    book.create_sheet("Far")["A2000"] = 1
    book.save("m.xlsx")
    opened = open_file(Path("m.xlsx"))
    assert [sheet.name for sheet in opened.sheets] == ["Maze"]
    assert "Far is too big for a page: it uses A2000" in opened.notes[0]


@pytest.mark.parametrize("name", ["gallery", "course"])
def test_every_sheet_comes_through_a_page_and_back_as_it_was(name, tmp_path):
    starter.create(tmp_path, with_course=True)
    path = tmp_path / "course.xlsm" if name == "course" else ROOT / "workbooks/gallery.xlsm"
    opened = open_file(path)
    (saved := tmp_path / "saved.xlsm").write_bytes(as_workbook(opened.sheets, opened.solver))
    assert [sheet.name for sheet in opened.sheets] == maze_sheets(path) == maze_sheets(saved)
    books = [mazesim.workbook.xlsx.reader.open_book(each) for each in (path, saved)]
    for sheet in opened.sheets:
        old, new = (mazesim.actions.load.load_by(path, b.read, sheet=sheet.name) for b in books)
        assert sheet.reads_as(old)
        for part in ("rules", "lesson", "solver_setting"):
            assert getattr(new, part) == getattr(old, part)
        assert new == old


def test_an_unfinished_drawing_is_saved_as_it_was_typed(tmp_path):
    sheet = Sheet("Settings", ["=1+1\t007\t1", "", "\t^a"], ["", "09"], (9, 9))
    (path := tmp_path / "s.xlsm").write_bytes(as_workbook([sheet], ""))
    saved = openpyxl.load_workbook(path)["Maze Settings"]
    assert [saved[name].value for name in ("A1", "B1", "C1", "B3")] == ["=1+1", "007", 1, "^a"]
    assert saved["A1"].data_type == "s" and saved["B2"].border.top.style == "medium"


def test_a_saved_sheet_is_known_again_and_a_changed_one_is_not(tmp_path):
    dice, sheets = random.Random(1), []
    settings = [{}, {"Strict": "no"}, {"Terrain": "yes"}, {"Solver": "mine.py"}, {"Seed": "3"}]
    settings += [{"Range": "b2:e5"}, {"Wall": "1, x"}, {"Shortest": "yes", "Variants": "turn"}]
    for number in range(24):
        places = [(row, col) for row in range(2, 7) for col in range(2, 7)]
        values = {p: dice.choice("1111115") for p in dice.sample(places, dice.choice([0, 5, 18]))}
        values |= {dice.choice(places): v for v in dice.sample(["s", "F", "0", "x", "hello"], 2)}
        sides = {p: dice.randrange(16) for p in dice.sample(places, dice.choice([0, 1, 20]))}
        more = {"active": (dice.randint(1, 9), 3), "settings": settings[number % len(settings)]}
        sheets.append(Sheet.of(f"Sheet {number}", values, sides, **more))
    (path := tmp_path / "s.xlsm").write_bytes(as_workbook(sheets, "my_solver.py"))
    opened = open_file(path).sheets
    assert twins_of(opened, sheets) == [*range(24)]
    plain = Sheet("A", ["1\tS"], ["0", "cc4", "88"], (1, 1))
    changes = [{"rows": ["1\tF"]}, {"borders": ["0", "c84", "88"]}, {"settings": {"Seed": "1"}}]
    assert twins_of([replace(plain, **change) for change in changes], [plain]) == [None] * 3


def test_a_zip_tells_its_untouched_starters_unless_they_were_edited_in_it(tmp_path):
    (path := tmp_path / "a.zip").write_bytes(zipped({"a.py": "# a", "b.py": "# b"}, ["a.py"]))
    with zipfile.ZipFile(path, "a") as archive:
        (edited := zipfile.ZipInfo("c.py")).comment = archive.getinfo("a.py").comment
        archive.writestr(edited, "# c")
    assert [file.is_starter for file in code_in(path)] == [True, False, False]


@pytest.fixture
def cdn(tmp_path, monkeypatch):
    """A server of our own in the CDN's place, on a computer without Deno."""
    (folder := tmp_path / "cdn/tiny@1").mkdir(parents=True)
    handler = partial(SimpleHTTPRequestHandler, directory=folder.parent)
    monkeypatch.setenv("MAZESIM_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(third_party.deno, "program", lambda: None)
    monkeypatch.setenv("no_proxy", "*")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setattr(third_party, "CDN", f"http://127.0.0.1:{server.server_port}")
        yield folder
        server.shutdown()


def test_a_file_is_fetched_once_and_only_if_it_is_the_pinned_one(cdn):
    package = third_party.NpmPackage("tiny", "1", {"a.js": hashlib.sha256(b"good").hexdigest()})
    with pytest.raises(BadInput, match=r"Cannot fetch tiny@1.*Connect to the internet"):
        third_party.fetch(package, print)
    (cdn / "a.js").write_bytes(b"changed")
    with pytest.raises(BadInput, match="not the one that mazesim expects"):
        third_party.fetch(package, print)
    assert not package.folder.exists()
    (cdn / "a.js").write_bytes(b"good")
    for lines_said in (1, 0):
        third_party.fetch(package, (said := []).append)
        assert package.read("a.js") == b"good" and len(said) == lines_said
    (package.folder / "a.js").write_bytes(b"damaged")
    assert package.missing() == ["a.js"]


def test_a_page_has_the_id_that_the_release_gave_it_in_any_language(russian, here):
    """The store goes by it. The last has walls of fills, a merged title and a free line."""
    sheet = (book := openpyxl.Workbook()).active
    for row, line in enumerate(["#######", "#S#...#", "#.#.#.#", "#...#..", "#######"], 3):
        for cell in (sheet.cell(row, col) for col, mark in enumerate(line, 2) if mark == "#"):
            cell.fill = PatternFill("solid", fgColor="000000")
    for name in ("B10", "C10", "D10"):
        sheet[name].border = Border(top=Side("medium"))
    sheet.title, sheet["C4"], sheet["B1"] = "Maze", "S", "My maze"
    sheet.merge_cells("B1:H1")
    book.save("all.xlsx")
    released = {
        None: "48ff3df60cde7c1b",
        ROOT / "tests/workbook/format-2/course-saved-in-calc.xlsm": "d1d9da285cc4f8ee",
        ROOT / "tests/workbook/format-2/trail-saved-in-calc.xlsm": "e8db2c6cc0f884b8",
        Path("all.xlsx"): "a3db57ac7b89bc21",
    }
    assert {path: page_id(path) for path in released} == released
