import { createHash } from "node:crypto";
import { appendFileSync } from "node:fs";

const SHORT = { seed: 1, kills: 18, stride: 71, operations: 250, rounds: 12, inputs: 200 };

/** The seed and sizes of this run. `npm run test:faults` passes larger ones, and a file for the figures. */
export const RUN: typeof SHORT & { figures?: string } = {
  ...SHORT,
  ...JSON.parse(process.env.KEEPUNDO_TEST_FAULTS ?? "{}"),
};

export const PATIENCE = RUN.figures ? 4 * 3600_000 : 180_000;

export function figure(line: string) {
  if (RUN.figures) appendFileSync(RUN.figures, `${line}\n`);
}

/** Counts how often each thing happened. */
export class Tally {
  readonly counts = new Map<string, number>();

  add(name: string) {
    this.counts.set(name, (this.counts.get(name) ?? 0) + 1);
  }

  get summary() {
    return [...this.counts]
      .sort((a, b) => b[1] - a[1])
      .map(([name, count]) => `${name} ${count}`)
      .join(", ");
  }
}

export type Dice = ReturnType<typeof dice>;

/** The same names give the same throws, for one seed. */
export function dice(...names: (string | number)[]) {
  let throws = 0;
  const bytes = (length: number) =>
    createHash("shake256", { outputLength: length })
      .update(String([RUN.seed, ...names, throws++]))
      .digest();
  const below = (limit: number) => bytes(4).readUInt32BE() % limit;
  return { bytes, below, pick: <T>(items: readonly T[]) => items[below(items.length)]! };
}
