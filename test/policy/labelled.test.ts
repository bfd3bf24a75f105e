import { describe, expect, test } from "vitest";
import { classify } from "../../src/policy/index.ts";
import { LINES } from "./lines.ts";
import { aMachine } from "./machine.ts";

describe.each(Object.entries(LINES))("the lines in %s.jsonl", (_, lines) => {
  test.each(["safe", "ask", "destructive-git", "blocked"])(
    "each one labelled %s gets that class",
    (label) => {
      const labelled = lines.filter((line) => line.class === label);
      const wrong = labelled
        .map(({ command }) => ({ command, got: classify(command, aMachine()) }))
        .filter(({ got }) => got.class !== label)
        .map(({ command, got }) => `${command} → ${got.class}: ${got.reason}`);
      expect(labelled.length).toBeGreaterThan(10);
      expect(wrong).toEqual([]);
    },
  );
});
