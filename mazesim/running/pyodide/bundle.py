"""The files that go into a Pyodide, and the one block in which they travel."""

import hashlib
import json
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from subprocess import Popen

from mazesim.files import write_file
from mazesim.running.pyodide import deno
from mazesim.running.pyodide.third_party import PYODIDE, cache

KINDS = (".py", ".txt", ".bin", ".bas", ".json", ".toml", ".mo")
SITE = "site-packages/"
STARTING = Path(__file__).with_name("python.mjs")


def package_files(name: str, folder: Path, but: tuple[str, ...]) -> Iterator[tuple[str, bytes]]:
    for path in sorted(folder.rglob("*")):
        inside = path.relative_to(folder).as_posix()
        if path.suffix in KINDS and not inside.startswith(but):
            yield f"{SITE}{name}/{inside}", path.read_bytes()


def joined(files: Mapping[str, bytes]) -> bytes:
    """A line that gives each file's name and size, and then the files."""
    sizes = json.dumps([(name, len(data)) for name, data in files.items()])
    return b"".join([sizes.encode(), b"\n", *files.values()])


def kept(kind: str, made_of: bytes, make: Callable[[], bytes]) -> bytes:
    """It takes some seconds to make, so the last one of each kind is kept."""
    file = cache() / f"{kind}-{hashlib.sha256(made_of + STARTING.read_bytes()).hexdigest()[:16]}"
    try:
        return file.read_bytes()
    except FileNotFoundError:
        data = make()
    for older in cache().glob(f"{kind}-*"):
        with suppress(OSError):  # another mazesim may be reading it
            older.unlink()
    write_file(file, data)
    return data


def framed(data: bytes) -> bytes:
    return len(data).to_bytes(4) + data


def start_script(script: Path, *v8_flags: str) -> Popen[bytes]:
    """It can import Pyodide. It gets no permission, and none of the user's variables."""
    imports = json.dumps({"imports": {"pyodide/": f"{PYODIDE.folder.as_uri()}/"}})
    words = [
        *("run", "--no-prompt", "--no-remote", "--no-npm", f"--v8-flags={','.join(v8_flags)}"),
        f"--import-map=data:application/json;base64,{b64encode(imports.encode()).decode()}",
    ]
    return deno.start([*words, str(script)], cache(), {})
