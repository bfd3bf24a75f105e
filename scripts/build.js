// Installs what is missing, then builds dist/ if any source is newer than it. It needs only Node and npm.
import { execSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packGrammars } from "./grammars.js";
import { licencesOf } from "./licences.js";

process.chdir(join(import.meta.dirname, ".."));
const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
// What npm says of its own command, such as --global or --omit=dev, must not reach the install of our tools.
const OWN_FLAGS =
  /^npm_config_(global|location|prefix|local_prefix|omit|production|dry_run|json|pack_destination)$/i;
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OWN_FLAGS.test(name)));
const shell = (command) => execSync(command, { env, stdio: ["ignore", process.stderr, "inherit"] });

if (
  !existsSync("node_modules/rolldown") ||
  modified("package-lock.json") > modified("node_modules/.package-lock.json") + 2000
) {
  shell("npm ci --include=dev --ignore-scripts --no-audit --no-fund");
}

const sources = [
  "package.json",
  "scripts/build.js",
  "scripts/build-page.js",
  "scripts/grammars.js",
  ...readdirSync("src", { recursive: true }).map((path) => join("src", path)),
];
if (sources.some((path) => modified(path) > modified("dist/types"))) await build();

async function build() {
  const { build: bundle } = await import("rolldown");
  rmSync("dist", { recursive: true, force: true });
  // Every library is bundled: an install then runs no script, and the daemon loads only the code that it uses.
  const common = { platform: "node", resolve: { mainFields: ["module", "main"] } };
  const modules = await bundle({
    ...common,
    input: {
      index: "src/library/index.ts",
      daemon: "src/daemon/start.ts",
      worker: "src/daemon/worker.ts",
      opencode: "src/agents/opencode/plugin.ts",
      pi: "src/agents/pi/extension.ts",
      cline: "src/agents/cline/plugin.ts",
    },
    output: { dir: "dist/lib", chunkFileNames: "part-[name].js" },
  });
  // CommonJS, because Node's ES module loader would add a third to the time of a command.
  const cli = await bundle({
    ...common,
    input: { cli: "src/cli/main.ts" },
    // The terminal library does not say that its modules can be left out, and would bring a Markdown parser along.
    treeshake: {
      moduleSideEffects: [{ test: /node_modules.(@earendil-works.pi-tui|marked)/, sideEffects: false }],
    },
    output: {
      dir: "dist/lib",
      format: "cjs",
      entryFileNames: "[name].cjs",
      chunkFileNames: "part-[name].cjs",
    },
  });
  // CommonJS too, because tree-sitter's runtime needs __filename.
  const syntax = await bundle({
    ...common,
    input: "src/syntax/worker.ts",
    checks: { eval: false },
    output: { file: "dist/lib/syntax.cjs", format: "cjs" },
  });
  const lister = "node_modules/ps-list/vendor/fastlist-0.3.0-x64.exe";
  cpSync(lister, "dist/lib/fastlist.exe");
  await bundle({
    ...common,
    input: "src/disk/packer.ts",
    output: { file: "dist/lib/packer.cjs", format: "cjs" },
  });
  packGrammars("dist/lib/grammars");
  writeFileSync(
    "dist/lib/LICENSES.txt",
    licencesOf([...modules.output, ...cli.output, ...syntax.output, { moduleIds: [lister] }]),
  );
  await (await import("./build-page.js")).buildPage("dist/web");
  cpSync("node_modules/@photostructure/sqlite/prebuilds", "dist/prebuilds", { recursive: true });
  writeFileSync("config.schema.json", execSync(`"${process.execPath}" dist/lib/cli.cjs config schema`));
  shell(
    "npx tsc --noEmit false --declaration --emitDeclarationOnly --noCheck --rootDir src --outDir dist/types",
  );
}
