import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/vscode/*.story.ts"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    fileParallelism: false,
    expect: { poll: { timeout: 15_000 } },
  },
});
