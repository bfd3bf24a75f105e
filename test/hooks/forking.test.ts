import { expect, test } from "vitest";
import { messageAt } from "../../src/agents/forking.ts";

const said = (...texts: string[]) => texts.map((text, index) => ({ id: `m${index + 1}`, text }));

test.for([
  ["its key", { before: "m1", prompts: ["other words"] }, said("a", "b"), "m1"],
  ["its text, beside a notice", { prompts: ["b"] }, said("a", "[keepundo] news\n\nb"), "m2"],
  ["its place among equal ones", { prompts: ["go", "x", "go"] }, said("go", "go", "x", "go"), "m2"],
  ["its place among those that hold it", { prompts: ["go", "go\non"] }, said("a", "go", "go\non"), "m2"],
] as const)("a message is found by %s", ([, { prompts, ...key }, messages, id]) => {
  expect(messageAt({ ...key, prompts: [...prompts] }, messages).id).toBe(id);
});

test("a message that was compacted away is not mistaken for a later one", () => {
  expect(() => messageAt({ prompts: ["go", "go"] }, said("summary", "go"))).toThrow("no longer has");
});
