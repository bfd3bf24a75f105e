import { dirname, resolve } from "node:path";
import { defineConfig } from "vitest/config";

/** Wine 8 cannot load Vite's native compiler, and the one in WebAssembly that stands in for it cannot follow a drive letter. */
const resolveWithNode = {
  name: "resolve-with-node",
  enforce: "pre",
  resolveId(id, importer) {
    if (!importer || !id.startsWith(".")) return undefined;
    return resolve(dirname(importer), id).replaceAll("\\", "/");
  },
};

/** The engine's tests that need neither git nor a POSIX shell, less the long searches in code that touches no file. */
export default defineConfig({
  plugins: [resolveWithNode],
  test: {
    include: [
      "test/ledger/{diff,example}.test.ts",
      "test/history/!(laws|misplacing).test.ts",
      "test/engine/{histories,unproved-watcher}.test.ts",
      "test/faults/readings.test.ts",
      "test/flags/rules.test.ts",
      "test/hooks/merge.test.ts",
      "test/platform/spelling.test.ts",
      "test/secrets/values.test.ts",
      "test/trials/clock.test.ts",
    ],
    testTimeout: 180_000,
    hookTimeout: 60_000,
  },
});
