"""The Python that a page carries: Pyodide, mazesim and its libraries, as one packed block."""

import gzip
import io
import json
import re
import zipfile
from importlib.util import find_spec
from pathlib import Path

from mazesim.files import STAMP
from mazesim.language import tr
from mazesim.running.pyodide import bundle, deno
from mazesim.running.pyodide.third_party import PYODIDE, Say
from mazesim.running.solver import PACKAGE, SOLVERS

LIBRARIES = ("openpyxl", "et_xmlfile", "defusedxml", "xlsxwriter")  # all are pure Python
NOT_FOR_A_BROWSER = (
    *("cli/", "course/", "ev3/", "grading/", "live/", "solvers/"),  # for the last, see SOLVERS
    *("reading/pictures/", "running/pyodide/", "views/picture", "views/pdf", "views/handout"),
)
STANDARD, LOCK = "python_stdlib.zip", "pyodide-lock.json"
NO_USE_IN_A_BROWSER = (  # they need processes or a network, or have a twin in C that is used
    *("multiprocessing/", "concurrent/futures/process", "concurrent/interpreters/"),
    *("xmlrpc/", "wsgiref/", "http/server", "imaplib", "smtplib", "ftplib", "poplib", "mailbox"),
    *("http/cookie", "_pyio", "_pydatetime"),
)
RECIPE = Path(__file__).with_name("snapshot.mjs")


def runtime(say: Say) -> bytes:
    def packed() -> bytes:
        say(tr("Packing Python for the page."))
        snapshot, loaded = _snapshot(block)
        rest = {name: data for name, data in files.items() if name not in loaded}
        rest[STANDARD] = _without(loaded, files[STANDARD])
        rest[LOCK] = json.dumps(json.loads(files[LOCK]) | {"packages": {}}).encode()
        return _as_text(gzip.compress(bundle.joined(snapshot | rest), 7, mtime=0))

    files = {name: PYODIDE.read(name) for name in PYODIDE.files}
    folders = {"mazesim": PACKAGE, "mazesim/solvers": SOLVERS}
    for name, folder in (folders | {name: _folder_of(name) for name in LIBRARIES}).items():
        files |= bundle.package_files(name, folder, NOT_FOR_A_BROWSER)
    block = bundle.joined(files)
    return bundle.kept("runtime", block + RECIPE.read_bytes(), packed)


def _folder_of(library: str) -> Path:
    spec = find_spec(library)
    assert spec and spec.origin
    return Path(spec.origin).parent


def _snapshot(block: bytes) -> tuple[dict[str, bytes], set[str]]:
    """And the files that it makes needless. With no Deno, the browser starts Python itself."""
    try:
        made = deno.output_of(bundle.start_script(RECIPE, "--liftoff-only"), bundle.framed(block))
    except OSError:
        return {}, set()
    loaded, _, memory = made.partition(b"\n")
    return {"snapshot": memory}, set(json.loads(loaded))


def _without(names: set[str], library: bytes) -> bytes:
    """The new zip is not packed, since the whole block then packs better."""
    with (
        zipfile.ZipFile(io.BytesIO(library)) as old,
        zipfile.ZipFile(rest := io.BytesIO(), "w") as new,
    ):
        for name in sorted(set(old.namelist()) - names):
            if not name.startswith(NO_USE_IN_A_BROWSER):
                new.writestr(zipfile.ZipInfo(name, STAMP.timetuple()[:6]), old.read(name))
    return rest.getvalue()


def _as_text(data: bytes) -> bytes:
    """Seven bits to a letter, where base64 has six. An eighth part has the top bits."""
    filling = 7 - len(data) % 7
    data += bytes([filling] * filling)
    size, tops = len(data) // 7, 0
    for part in range(7):
        its_tops = bytes((byte >> 7) << part for byte in range(256))
        tops |= int.from_bytes(data[part * size : (part + 1) * size].translate(its_tops))
    text = data.translate(bytes(range(128)) * 2) + tops.to_bytes(size)
    # HTML would not keep these, so they get a top bit, which nobody reads.
    return re.sub(rb"[\0\r]|<(?=[/!])", lambda found: chr(found[0][0] + 128).encode(), text)
