import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/vscode/*.story.ts"],
    testTimeout: 240_000,
    hookTimeout: 120_000,
    fileParallelism: false,
  },
});
