// A worker: it starts Python from the packed block, and then does one job at a time.
// It comes after running/pyodide/python.mjs, in one script.

const MOST_MEGABYTES = 1000;
const PAGE = 4096; // as in snapshot.mjs
const MOST_WRITTEN = 20_000; // letters
let jobs, written = "";

const tell = (kind, news) => postMessage(JSON.stringify([kind, news]));

// This undoes _as_text in runtime.py.
function decoded(text) {
  const part = text.length / 8, bytes = new Uint8Array(7 * part);
  for (let n = 0; n < 7; n++) decodePart(text, bytes, part, n);
  return bytes;
}

function decodePart(text, bytes, part, n) {
  for (let at = n * part, top = 7 * part; top < text.length; at++, top++) {
    bytes[at] = (text.charCodeAt(at) & 127) | ((text.charCodeAt(top) >> n) << 7);
  }
}

// The last byte counts those that only fill up the last part. A gzip ends with its content's size.
async function unpacked(text) {
  const bytes = decoded(text), end = bytes.length - bytes.at(-1);
  const block = new Uint8Array(new DataView(bytes.buffer).getUint32(end - 4, true));
  const reader = new Response(bytes.subarray(0, end)).body.pipeThrough(new DecompressionStream("gzip")).getReader();
  for (let at = 0, piece; (piece = (await reader.read()).value); at += piece.length) block.set(piece, at);
  return parted(block);
}

// The record of a run has what it prints. This is for the stack that Python writes as it dies.
function write(bytes) {
  written = (written + new TextDecoder().decode(bytes.slice(-MOST_WRITTEN))).slice(-MOST_WRITTEN);
  return bytes.length;
}

// This undoes the end of snapshot.mjs. Pyodide is given only its own header, which tells its length.
function restoring(snapshot, createModule) {
  const view = new DataView(snapshot.buffer, snapshot.byteOffset), numberAt = (at) => view.getUint32(at, true);
  const header = snapshot.slice(0, numberAt(4)), heap = numberAt(header.length), spin = numberAt(header.length + 4), pages = [];
  for (let at = header.length + 8; at < snapshot.length; at += 4 + PAGE) pages.push([numberAt(at), snapshot.subarray(at + 4, at + 4 + PAGE)]);
  async function create(settings) {
    settings.preRun.push(({ HEAPU8 }) => {
      for (const [address, page] of pages) for (let n = 0; n < PAGE && address + n < heap; n++) page[n] ^= HEAPU8[address + n];
    });
    const module = await createModule(settings);
    for (const [address, page] of pages) module.HEAPU8.set(page, address);
    module._PyObject_CallNoArgs(spin); // warming.py says why
    return module;
  }
  return [create, header];
}

async function prepare({ runtime, language }) {
  const files = await unpacked(runtime), text = (name) => new TextDecoder().decode(files.get(name));
  // In WebKit, a worker of this kind can import only an address that holds the whole module.
  // That is slow for the big one, so it is run as a plain function.
  const { loadPyodide } = await import(`data:text/javascript,${encodeURIComponent(text("pyodide.mjs"))}`);
  const plain = text("pyodide.asm.mjs").replaceAll("import.meta.url", "location.href").replace("export default", "return");
  const createModule = new Function(`"use strict";${plain}`)();
  const [create, _loadSnapshot] = files.has("snapshot") ? restoring(files.get("snapshot"), createModule) : [createModule];
  const pyodide = await startPython(files, loadPyodide, create, { _loadSnapshot, jsglobals: globalThis });
  pyodide.setStdout({ write });
  pyodide.setStderr({ write });
  jobs = pyodide.pyimport("mazesim.browser.worker.jobs").Jobs((text) => postMessage(text), TICK_SIGNAL, language);
  pyodide.setInterruptBuffer(ticker(() => {
    // Memory that Python has taken is never given back, except by ending the worker.
    const isTooBig = pyodide._module.HEAP8.length > MOST_MEGABYTES * 2 ** 20;
    if (isTooBig) tell("death", { cause: "too big", details: "MemoryError" });
  }));
  tell("answer", null);
}

onmessage = async ({ data: [job, question] }) => {
  written = "";
  try {
    await (job === "prepare" ? prepare(question) : jobs(job, question));
  } catch (error) {
    const isTooDeep = error instanceof RangeError || error.name === "InternalError";
    tell("death", { cause: isTooDeep ? "too deep" : "vanished", details: String(error.message ?? error), stack: written });
  }
};
