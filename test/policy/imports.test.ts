import { fileURLToPath } from "node:url";
import { build } from "rolldown";
import { expect, test } from "vitest";

test("the policy loads no package but its shell parser and its glob matcher, so a hook starts quickly", async () => {
  const input = fileURLToPath(new URL("../../src/policy/index.ts", import.meta.url));
  const { output } = await build({ input, platform: "node", write: false });
  const packages = output[0].moduleIds.flatMap((id) => /node_modules[/\\]([^/\\]+)/.exec(id)?.[1] ?? []);
  expect(new Set(packages)).toEqual(new Set(["picomatch", "unbash"]));
});
