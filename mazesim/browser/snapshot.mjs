// For Deno: start Python as a page would, and write out its memory, so that a page need not.
// The output is a line that lists the files which are in that memory now, and then the snapshot.
// worker.js puts that back into a memory.

import { exit, receive, write } from "../running/pyodide/as_a_worker.mjs";
import { parted, startPython } from "../running/pyodide/python.mjs";
import { loadPyodide } from "pyodide/pyodide.mjs";
import createModule from "pyodide/pyodide.asm.mjs";

const STANDARD = "python_stdlib.zip";
const PAGE = 4096; // bytes of memory, as in worker.js
const WARM_UP = "from mazesim.browser.worker import warming; warming.load_a_first_run()";

// A first Python finds out which modules are needed, and compiles them without what no
// solver needs. The second, which is kept, then has far less in its memory.
const COMPILE = `
import importlib.util, io, json, marshal, site, sys, zipfile

UNCHECKED = (1).to_bytes(4, "little") + bytes(8)  # it is never compared with its source
[SITE], ours, used = site.getsitepackages(), {}, []
with zipfile.ZipFile(standard := io.BytesIO(), "w") as archive:
    for module in needed:
        file, spec = getattr(module, "__file__", None) or "", module.__spec__
        name = file.partition(".zip/")[2] or file.replace(SITE, "site-packages")
        if spec and spec.has_location and file.endswith(".py") and name not in used:
            used.append(name)
            is_lean = ".zip/" in file and "pyodide" not in spec.name  # that one reads its docstrings
            code = compile(spec.loader.get_source(spec.name), file, "exec", optimize=2 * is_lean)
            data = importlib.util.MAGIC_NUMBER + UNCHECKED + marshal.dumps(code)
            if ".zip/" in file:
                archive.writestr(name + "c", data)
            else:
                ours[importlib.util.cache_from_source(name)] = data
json.dumps(used), [*ours.items(), ("${STANDARD}", standard.getvalue())]
`;

// What has been freed would only make the snapshot pack worse.
function wipeFreeMemory({ _malloc, _free, _sbrk, _emscripten_stack_get_end, stackSave, HEAPU8 }) {
  const top = _sbrk(0), taken = [];
  for (let size = 2 ** 16; size > 0; size -= size > 256 ? size / 2 : 8) {
    let at;
    while ((at = _malloc(size)) + size < top) taken.push(at) && HEAPU8.fill(0, at, at + size);
    _free(at);
  }
  taken.forEach((at) => _free(at));
  HEAPU8.fill(0, _emscripten_stack_get_end() + 8, stackSave()); // the first 8 bytes guard the stack
}

const files = parted(receive());
const first = await startPython(files, loadPyodide, createModule, { env: { PYTHONNODEBUGRANGES: "1", PYTHONDONTWRITEBYTECODE: "1" } });
const [used, compiled] = first.runPython(`${WARM_UP}; import sys; needed = [*sys.modules.values()]\n${COMPILE}`).toJs();

let blank;
function createAndLook(settings) {
  settings.preRun.push(({ HEAPU8 }) => (blank = HEAPU8.slice()));
  return createModule(settings);
}
const kept = await startPython(new Map([...files, ...compiled]), loadPyodide, createAndLook, { _makeSnapshot: true });
// The page's zip has the rest of the library, so what is known of this one must go.
kept.runPython(`${WARM_UP}; import gc, zipimport; zipimport._zip_directory_cache.clear(); gc.collect()`);
const spin = kept.runPython("warming.spin(); id(warming.spin)");
wipeFreeMemory(kept._module);
const snapshot = kept.makeMemorySnapshot(), memory = snapshot.subarray(-kept._module.HEAPU8.length);

// Below the heap, only what Python has changed is kept. The rest is the wasm file's constants, the empty
// stack, and a pointer that each browser sets for itself: WebKit would crash on Deno's.
const heap = kept._module.stackSave(), top = kept._module._sbrk(0);
for (let at = 0; at < heap; at++) memory[at] ^= blank[at];

// Pyodide's own header, two addresses, and then each page that is needed, after its address.
const writeAddresses = (...addresses) => write(new Uint8Array(Uint32Array.from(addresses).buffer));
write(new TextEncoder().encode(`${used}\n`));
write(snapshot.subarray(0, memory.byteOffset));
writeAddresses(heap, spin);
for (let at = 0; at < top; at += PAGE) {
  const page = memory.subarray(at, at + PAGE);
  if (at < heap && !page.some(Boolean)) continue;
  writeAddresses(at);
  write(page);
}
exit();
