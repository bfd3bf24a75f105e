import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/agents/*.test.ts"],
    testTimeout: 180_000,
    // Ending a story waits for its agent to leave.
    hookTimeout: 60_000,
    fileParallelism: false,
  },
});
