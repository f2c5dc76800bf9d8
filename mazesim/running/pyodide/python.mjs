// How Python is started, in the page's worker and under Deno alike.

export const TICK_SIGNAL = 14;
const TICK_MS = 50, READS_PER_LOOK = 8; // telling the time is slow
const SITE = "site-packages/";

// This undoes `joined` in bundle.py.
export function parted(bytes) {
  let at = bytes.indexOf("\n".charCodeAt(0)) + 1;
  const sizes = JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)));
  return new Map(sizes.map(([name, size]) => [name, bytes.subarray(at, (at += size))]));
}

function install(files, disk, folder) {
  for (const [name, bytes] of files) {
    if (!name.startsWith(SITE)) continue;
    const path = `${folder}/${name.slice(SITE.length)}`;
    disk.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    disk.writeFile(path, bytes, { canOwn: true });
  }
}

// Python frees a chain of objects by recursion, and puts off the rest when its own stack is nearly full.
// In wasm, freeing takes none of that stack, so 2,000 links would overflow the browser's. This makes each
// link take a sixteenth of what is left. It runs at each freeing, so it is in wasm too. By wat2wasm:
//   (import "" "f" (func $free (param i32))) (import "" "s" (global $at (mut i32))) (import "" "e" (global $end i32))
//   (func (export "g") (param $object i32) (local $was i32)
//     global.get $at  local.tee $was  local.get $was  global.get $end  i32.sub
//     i32.const 8  i32.shr_u  i32.const 4  i32.shl  i32.sub  global.set $at
//     local.get $object  call $free  local.get $was  global.set $at)
const FREEING = "AGFzbQEAAAABBQFgAX8AAhIDAAFmAAAAAXMDfwEAAWUDfwADAgEABwUBAWcAAQogAR4BAX8jACIBIAEjAWtBCHZBBHRrJAAgABAAIAEkAAs=";
const TP_DEALLOC = 6; // words into a type
const CONTAINERS = `
kinds, collected = [object], 1 << 14
for kind in kinds: kinds += type.__subclasses__(kind)
str([id(kind) for kind in kinds if kind.__flags__ & collected])`;

function freeChainsInParts(pyodide) {
  const python = pyodide._module, { wasmTable } = python, containers = JSON.parse(pyodide.runPython(CONTAINERS));
  const module = new WebAssembly.Module(Uint8Array.from(atob(FREEING), (letter) => letter.charCodeAt(0)));
  for (const place of new Set(containers.map((type) => python.HEAPU32[type / 4 + TP_DEALLOC]))) {
    const imports = { f: wasmTable.get(place), s: python.___stack_pointer, e: python._emscripten_stack_get_end() };
    wasmTable.set(place, new WebAssembly.Instance(module, { "": imports }).exports.g);
  }
  return pyodide;
}

export function startPython(files, loadPyodide, createPyodideModule, options) {
  // Pyodide asks for its own files by address. They are all here, and nothing else is.
  globalThis.fetch = async (address) => {
    const file = files.get(String(address).split("/").at(-1));
    return new Response(file, { status: file ? 200 : 404, headers: { "Content-Type": "application/wasm" } });
  };
  return loadPyodide({
    indexURL: "https://pyodide.invalid/",
    lockFileContents: new TextDecoder().decode(files.get("pyodide-lock.json")),
    createPyodideModule,
    jsglobals: Object.create(null), // what `import js` gives
    env: { PYTHONHASHSEED: "0" }, // or the order of a set of strings would differ from run to run
    fsInit: (disk, { sitePackages }) => install(files, disk, sitePackages),
    stdin: () => null,
    stdout() {},
    stderr() {},
    ...options,
  }).then(freeChainsInParts);
}

// As Python works, it keeps reading a signal's number from here. That is meant for shared memory,
// which a page in a file cannot have; but a getter does as well, and makes a clock of it.
export function ticker(onTick) {
  let due = 0, reads = 0;
  return {
    get 0() {
      if (++reads % READS_PER_LOOK) return 0;
      const now = performance.now();
      if (now < due) return 0;
      due = now + TICK_MS;
      onTick?.();
      return TICK_SIGNAL;
    },
    set 0(_) {},
  };
}
