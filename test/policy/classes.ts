import { expect, test } from "vitest";
import { classify, type CommandClass } from "../../src/policy/index.ts";
import { aMachine } from "./machine.ts";

/** One test for each line: that it gets the class it is listed under. */
export function classes(lines: Partial<Record<CommandClass, string[]>>) {
  for (const [expected, listed] of Object.entries(lines)) {
    test.each(listed)(`${expected}: %j`, (line) => {
      const { class: got, reason } = classify(line, aMachine());
      expect(got, reason).toBe(expected);
    });
  }
}
