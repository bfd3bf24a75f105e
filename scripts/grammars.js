// The tree-sitter runtime and grammars that the syntax check loads.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, constants } from "node:zlib";

const PACKAGE = "node_modules/@vscode/tree-sitter-wasm";

/** All are under the MIT licence. The package that builds them carries only its own notice, so theirs are here. */
const COPYRIGHTS = {
  "tree-sitter": "2018-2024 Max Brunsfeld",
  "tree-sitter-bash": "2017 Max Brunsfeld",
  "tree-sitter-c-sharp": "2014-2023 Max Brunsfeld, Damien Guard, Amaan Qureshi, and contributors.",
  "tree-sitter-cpp": "2014 Max Brunsfeld",
  "tree-sitter-go": "2014 Max Brunsfeld",
  "tree-sitter-java": "2017 Ayman Nadeem",
  "tree-sitter-javascript": "2014 Max Brunsfeld",
  "tree-sitter-php": "2017 Josh Vera, GitHub",
  "tree-sitter-python": "2016 Max Brunsfeld",
  "tree-sitter-ruby": "2016 Rob Rix",
  "tree-sitter-rust": "2017 Maxim Sokolov",
  "tree-sitter-tsx": "2017 Max Brunsfeld",
  "tree-sitter-typescript": "2017 Max Brunsfeld",
};

/** Writes each one compressed, to under a tenth of its size, and their licences. */
export function packGrammars(folder) {
  mkdirSync(folder, { recursive: true });
  const params = { [constants.BROTLI_PARAM_QUALITY]: 5 };
  for (const name of Object.keys(COPYRIGHTS)) {
    const wasm = readFileSync(join(PACKAGE, "wasm", `${name}.wasm`));
    writeFileSync(join(folder, `${name}.wasm.br`), brotliCompressSync(wasm, { params }));
  }
  const notices = Object.entries(COPYRIGHTS).map(([name, holder]) => `${name}: Copyright (c) ${holder}\n`);
  const licence = readFileSync(join(PACKAGE, "LICENSE"), "utf8");
  writeFileSync(
    join(folder, "LICENSES.txt"),
    `${notices.join("")}\nEach is under these terms, as is their build:\n\n${licence}`,
  );
}
