// Runs CommonJS modules, which embed.sh defines by their paths from this folder.
/* exported define, run */

/** @typedef {{exports: object}} Module */
/** @typedef {(module: Module, exports: object, require: (path: string) => object) => void} Code */

/** @type {Map<string, Code>} */
const bodies = new Map();
/** @type {Map<string, Module>} */
const modules = new Map();

/** @param {string} path @param {Code} body */
function define(path, body) {
  bodies.set(path, body);
}

/** @param {string} path @returns {object} */
function run(path) {
  const body = bodies.get(path);
  if (!body) throw new Error(`${path} is not in page/local.mk`);
  let module = modules.get(path);
  if (!module) {
    modules.set(path, (module = { exports: {} }));
    body(module, module.exports, (other) => run(new URL(other, `file://${path}`).pathname));
  }
  return module.exports;
}
