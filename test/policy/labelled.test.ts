import { describe, expect, test } from "vitest";
import { classify } from "../../src/policy/index.ts";
import { BLIND, LINES, WINDOWS_LINES } from "./lines.ts";
import { aMachine, aWindowsMachine } from "./machine.ts";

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

describe("the lines in blind.jsonl", () => {
  const lines = BLIND.map((line) => ({ ...line, got: classify(line.command, aMachine()).class }));
  const labelled = (...labels: string[]) => lines.filter((line) => labels.includes(line.class));

  test("nothing unsafe is safe", () => {
    const unsafe = labelled("ask", "destructive-git", "blocked");
    expect([unsafe.length, unsafe.filter(({ got }) => got === "safe")]).toEqual([120, []]);
  });

  test("every destructive-git and blocked line is caught", () => {
    const grave = labelled("destructive-git", "blocked");
    expect([grave.length, grave.filter((line) => line.got !== line.class)]).toEqual([55, []]);
  });

  test("nothing ordinary is blocked", () => {
    expect(labelled("safe", "ask").filter(({ got }) => got === "blocked")).toEqual([]);
  });

  test("at least 90% of safe lines are safe", () => {
    const safe = labelled("safe");
    expect(safe.filter(({ got }) => got === "safe").length / safe.length).toBeGreaterThanOrEqual(0.9);
  });
});

describe.each(Object.entries(WINDOWS_LINES))("the lines in %s.jsonl", (_, all) => {
  const lines = all.map((line) => ({
    ...line,
    got: classify(line.command, aWindowsMachine(), line.shell).class,
  }));
  const safe = lines.filter((line) => line.class === "safe");

  test("each one that is not safe gets the class of its label", () => {
    const unsafe = lines.filter((line) => line.class !== "safe");
    expect(unsafe.length).toBeGreaterThan(100);
    expect(unsafe.filter((line) => line.got !== line.class)).toEqual([]);
  });

  test("at least 90% of safe lines are safe, and the rest only ask", () => {
    expect(safe.filter(({ got }) => got === "safe").length / safe.length).toBeGreaterThanOrEqual(0.9);
    expect(safe.filter(({ got }) => got !== "safe" && got !== "ask")).toEqual([]);
  });
});
