// Each language's own parser, to judge results by something other than keepundo's syntax check.
import { spawnSync } from "node:child_process";
import { extname } from "node:path";
import * as prettier from "prettier";

const PROGRAMS = {
  ".js": [process.execPath, "--check", "-"],
  ".py": ["python3", "-W", "ignore", "-c", "import ast, sys; ast.parse(sys.stdin.buffer.read())"],
  ".go": ["gofmt"],
  ".rs": ["rustfmt", "--edition", "2021"],
  ".sh": ["bash", "-n"],
  ".json": [process.execPath, "-e", "JSON.parse(fs.readFileSync(0, 'utf8'))"],
  ".toml": ["python3", "-c", "import sys, tomllib; tomllib.load(sys.stdin.buffer)"],
};

/** Read by the parsers that prettier carries: TypeScript's own, Babel's and yaml. */
const BY_PRETTIER = new Set([".ts", ".tsx", ".jsx", ".mjs", ".yml", ".yaml"]);

/** False too where there is no parser for the file, or it is not on PATH. */
export async function parses(path, bytes) {
  if (BY_PRETTIER.has(extname(path)))
    return prettier.format(bytes.toString(), { filepath: path }).then(
      () => true,
      () => false,
    );
  const [program, ...args] = PROGRAMS[extname(path)] ?? [];
  return (
    program !== undefined &&
    spawnSync(program, args, { input: bytes, stdio: ["pipe", "ignore", "ignore"] }).status === 0
  );
}
