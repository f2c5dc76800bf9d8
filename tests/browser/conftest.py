"""The pages are made once. Each start of Python in one takes seconds, so most tests share a tab."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from mazesim.browser import build
from mazesim.browser.contents import contents_of
from mazesim.course import starter
from tests.support.browser import chromium, without_python
from tests.support.making import ROOT
from tests.support.pupil_at_a_page import Pupil

HERE = ROOT / "tests/browser"
LAPTOP = {"width": 1366, "height": 768}
AFRESH = """() => {
  byId("form").close();
  byId("new-sheet").click();
  editor.choose("my_solver.py");
  work.writeFile("my_solver.py", data.files["my_solver.py"]);
  for (const name of work.files.keys()) if (work.canDelete(name)) work.deleteFile(name);
  goTo(work.frontKey);
  document.querySelector("[name=tool]").click();
}"""


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if HERE in item.path.parents:
            item.add_marker(pytest.mark.xdist_group("page"))


@pytest.fixture(scope="session")
def site(third_party_files, tmp_path_factory):
    """starter.html and course.html; and light-*.html, which are the same but have no Python."""
    folder = tmp_path_factory.mktemp("site")
    starter.create(folder / "course", with_course=True)
    for name, workbook in (("starter", None), ("course", folder / "course/course.xlsm")):
        (folder / f"{name}.html").write_bytes(made := build.page(contents_of(workbook)))
        (folder / f"light-{name}.html").write_bytes(without_python(made))
    return folder


@pytest.fixture(scope="module")
def asked():
    return []


@pytest.fixture(scope="module")
def server(site, asked):
    class Quiet(SimpleHTTPRequestHandler):
        def log_request(self, *answer):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser, site):
    """Opens a page. All that one test opens share one store."""
    contexts, pupils = [], []

    def visit(address, name="", **options):
        if not contexts:
            contexts.append(browser.new_context(**{"viewport": LAPTOP} | options))
        address = address if "://" in address else (site / address).as_uri()
        pupils.append(Pupil(contexts[0], address, name))
        return pupils[-1]

    yield visit
    for context in contexts:
        context.close()
    assert [pupil.trouble for pupil in pupils if pupil.trouble] == []


@pytest.fixture(scope="module")
def shared_page():
    return "starter.html"


@pytest.fixture(scope="module")
def shared_pupil(browser, site, shared_page):
    context = browser.new_context(viewport=LAPTOP, offline=True)
    return Pupil(context, (site / shared_page).as_uri())


@pytest.fixture
def pupil(shared_pupil):
    """At an empty sheet of the starter's page, which is opened from its file with no network."""
    shared_pupil.page.evaluate(AFRESH)
    shared_pupil.trouble.clear()
    yield shared_pupil
    assert shared_pupil.trouble == []
