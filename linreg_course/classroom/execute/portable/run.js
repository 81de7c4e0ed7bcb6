// Deno runs this in an image's folder. With no arguments, it starts Python and prints its memory.
// Given the limits on files, it restores that memory and runs the worker.

import createModule from "./pyodide.asm.mjs";

/** @type {any} */
const scope = globalThis;
const { args, exit, permissions, readFileSync, stdin, stdout, stderr } = scope.Deno;
const [fileLimit, diskLimit, openLimit] = args.map(Number);
const memory = args.length ? readFileSync("memory") : undefined;
const PACKAGES = "/lib/site-packages";
const ERRNO = { EFBIG: 22, ENOSPC: 51, EPERM: 63 }; // Emscripten's numbers

// Pyodide is to see a browser's worker, on every system, and so load none of Node's modules.
for (const name of ["Deno", "process", "Worker", "caches", "localStorage", "sessionStorage"]) {
  delete scope[name];
}
scope.WorkerGlobalScope = Object;
Object.defineProperty(globalThis, "location", { value: new URL(import.meta.url) });

/** @param {{writeSync(bytes: Uint8Array): number}} stream @param {Uint8Array} bytes */
function writeAll(stream, bytes) {
  for (let done = 0; done < bytes.length;) done += stream.writeSync(bytes.subarray(done));
  return bytes.length;
}

/** Pyodide's snapshot leaves out files and compiled libraries. Loaded at the same point in every
 * run, the libraries land at the addresses that the saved memory expects.
 * @param {any} module */
function install(module) {
  const contents = readFileSync("files");
  /** @type {[string, number][]} */
  const sizes = JSON.parse(new TextDecoder().decode(readFileSync("files.json")));
  let start = 0;
  for (const [name, size] of sizes) {
    const path = `${PACKAGES}/${name}`;
    module.FS.mkdirTree(module.PATH.dirname(path));
    module.FS.writeFile(path, contents.subarray(start, start + size), { canOwn: true });
    start += size;
  }
  for (const [name] of sizes.filter(([name]) => name.endsWith(".so"))) {
    module.loadDynamicLibrary(`${PACKAGES}/${name}`, { global: false, nodelete: true }, {});
  }
  if (memory) module.growMemory(memory.length);
}

/** @param {any} owner @param {string} name @param {(...values: any[]) => void} check */
function before(owner, name, check) {
  const method = owner[name];
  owner[name] = (/** @type {any[]} */ ...values) => {
    check(...values);
    return method(...values);
  };
}

/** Refuse what the other sandbox refuses, with the same errors. The disk is Deno's memory.
 * @param {any} module */
function setLimits({ FS, MEMFS, SOCKFS }) {
  let used = 0;
  /** @param {{counted?: number}} node @param {number} size */
  function reserve(node, size) {
    const more = size - (node.counted ?? 0);
    if (size > fileLimit) throw new FS.ErrnoError(ERRNO.EFBIG);
    if (used + more > diskLimit) throw new FS.ErrnoError(ERRNO.ENOSPC);
    [used, node.counted] = [used + more, size];
  }
  before(MEMFS, "resizeFileStorage", reserve);
  before(MEMFS.ops_table.file.stream, "write", ({ node }, _bytes, _offset, length, position) =>
    reserve(node, Math.max(node.usedBytes, position + length)),
  );
  before(FS, "destroyNode", (node) => reserve(node, 0));
  FS.MAX_OPEN_FDS = openLimit;
  SOCKFS.createSocket = () => {
    throw new FS.ErrnoError(ERRNO.EPERM);
  };
  FS.unlink("/dev/stdout"); // it carries the replies
}

async function main() {
  const { loadPyodide } = await import("./pyodide.mjs");
  const pyodide = await loadPyodide({
    indexURL: new URL(".", import.meta.url).href,
    env: { HOME: "/tmp/work", LANG: "C.UTF-8", PYTHONHASHSEED: "0", PYTHONPATH: PACKAGES },
    args: ["-B"],
    jsglobals: {},
    stdout: () => {},
    stderr: () => {},
    _sysExecutable: "/python",
    _makeSnapshot: !memory,
    _loadSnapshot: memory,
    createPyodideModule: (/** @type {object} */ settings) =>
      createModule(Object.assign(settings, { onRuntimeInitialized: () => install(settings) })),
  });
  permissions.revokeSync({ name: "read" });
  if (!memory) {
    pyodide.runPython("import linreg_course.wasm as wasm; wasm.prepare()");
    return writeAll(stdout, pyodide.makeMemorySnapshot());
  }
  pyodide.setStdin({ read: (/** @type {Uint8Array} */ bytes) => stdin.readSync(bytes) ?? 0 });
  pyodide.setStdout({ write: (/** @type {Uint8Array} */ bytes) => writeAll(stdout, bytes) });
  setLimits(pyodide._module);
  for (const name of Object.keys(console)) scope.console[name] = () => {}; // nobody empties that pipe
  pyodide.runPython("import linreg_course.wasm as wasm; wasm.main()");
}

try {
  await main();
  exit(0); // Pyodide leaves Deno waiting for messages
} catch (error) {
  writeAll(
    stderr,
    new TextEncoder().encode(`${String(Object(error).message ?? error).slice(-1000)}\n`),
  );
  exit(1);
}
