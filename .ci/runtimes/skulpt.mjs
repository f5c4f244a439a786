// Runs a Python script under Skulpt, which can import the modules of the current folder.
// usage: node skulpt.mjs SCRIPT      (from a copy beside node_modules/skulpt)
import { readFileSync } from "node:fs";
import Sk from "skulpt";

const read = (path) => Sk.builtinFiles.files[path] ?? readFileSync(path, "utf8");
Sk.configure({ __future__: Sk.python3, read, output: (text) => process.stdout.write(text) });
try {
  Sk.importMainWithBody(process.argv[2].replace(/\.py$/, ""), false, read(process.argv[2]));
} catch (error) {
  console.error(String(error));
  process.exitCode = 1;
}
