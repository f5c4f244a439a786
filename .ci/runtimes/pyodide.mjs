// Runs a Python script under Pyodide, with the current folder as its working directory.
// usage: node pyodide.mjs SCRIPT      (from a copy beside node_modules/pyodide)
import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const pyodide = await loadPyodide();
pyodide.mountNodeFS("/project", process.cwd());
pyodide.FS.chdir("/project");
pyodide.runPython(readFileSync(process.argv[2], "utf8"));
