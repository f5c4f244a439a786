// Runs a Python script under Brython, which can import the linreg.py of the current folder.
// usage: node brython.mjs SCRIPT      (from a copy beside node_modules/brython)
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { runInThisContext } from "node:vm";

// Brython must be loaded as a page loads it, into the global scope, and expects these there.
const location = pathToFileURL(process.argv[2]);
const self = globalThis;
Object.assign(self, { self, location, name: "", module: {}, addEventListener() {} });
// Node has this from version 22. Brython's own substitute fails.
Set.prototype.difference ??= function (other) {
  return new Set([...this].filter((item) => !other.has(item)));
};
for (const name of ["brython.js", "brython_stdlib.js"]) {
  runInThisContext(readFileSync(new URL(`node_modules/brython/${name}`, import.meta.url), "utf8"));
}
document.dispatchEvent = () => {};
console.log = (text) => process.stdout.write(`${text}`); // Python's print brings its own newline.

__BRYTHON__.update_VFS({ linreg: [".py", readFileSync("linreg.py", "utf8"), []] });
try {
  __BRYTHON__.runPythonSource(readFileSync(process.argv[2], "utf8"), "__main__");
} catch (error) {
  if (!error.$handled) throw error; // Otherwise Brython has printed the traceback.
  process.exitCode = 1;
}
