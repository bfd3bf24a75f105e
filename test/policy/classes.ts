import { expect, test } from "vitest";
import { classify, type CommandClass, type Shell } from "../../src/policy/index.ts";
import { aMachine, aWindowsMachine } from "./machine.ts";

/** One test for each line: that it gets the class it is listed under. With a `shell`, the machine runs Windows. */
export function classes(lines: Partial<Record<CommandClass, string[]>>, shell?: Shell) {
  for (const [expected, listed] of Object.entries(lines)) {
    test.each(listed)(`${expected}: %j`, (line) => {
      const { class: got, reason } = classify(line, shell ? aWindowsMachine() : aMachine(), shell);
      expect(got, reason).toBe(expected);
    });
  }
}
