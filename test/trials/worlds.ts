import type { Dice } from "./run.ts";

/** Each file's lines, by its path. */
type World = Map<string, string[]>;

/** What the model has done, and the shell command that does the same. */
export type Script = string;

const LINES = 6;

/**
 * The model: two worlds, one with the agent's turn and one without it. The person acts in both and the agent in the
 * first, so an undo must give the second. Every line is unique. Nothing here comes from the engine.
 */
export class Worlds {
  withTurn: World = new Map();
  withoutTurn: World = new Map();
  readonly #random: Dice;
  #serial = 0;

  constructor(random: Dice) {
    this.#random = random;
  }

  /** The next turn starts from one of the two. */
  goOnFrom(world: World) {
    [this.withTurn, this.withoutTurn] = [structuredClone(world), structuredClone(world)];
  }

  /** `#` in the pattern stands for a number that is new. */
  newPath(pattern: string) {
    return pattern.replace("#", String(++this.#serial));
  }

  pick(isWanted: (path: string) => boolean) {
    const paths = [...this.withTurn.keys()].filter(isWanted);
    return paths.length > 0 ? this.#random.pick(paths) : undefined;
  }

  personCreates(pattern: string): Script {
    const path = this.newPath(pattern);
    const lines = Array.from({ length: LINES }, () => `person ${++this.#serial}`);
    for (const world of [this.withTurn, this.withoutTurn]) world.set(path, [...lines]);
    return `mkdir -p "$(dirname ${path})"; printf '%s\\n' '${lines.join("' '")}' > ${path}`;
  }

  /** Replaces a line that the turn has not, or adds one at the end. Nothing, if no file is in both worlds. */
  personEdits(isFree: (path: string) => boolean = () => true): Script {
    const path = this.pick((each) => this.withoutTurn.has(each) && isFree(each));
    if (!path) return ":";
    const [now, without] = [this.withTurn.get(path)!, this.withoutTurn.get(path)!];
    const chosen = this.#random.below(now.length + 1);
    const index = now[chosen] === without[chosen] ? chosen : now.length;
    const [old, line] = [now[index], `person ${++this.#serial}`];
    now[index] = without[index] = line;
    return old === undefined ? `echo '${line}' >> ${path}` : replacing(path, old, line);
  }

  /** Only between turns. */
  personRemoves(path: string): Script {
    for (const world of [this.withTurn, this.withoutTurn]) world.delete(path);
    return `rm ${path}`;
  }

  agentEdits(path: string): Script {
    const lines = this.withTurn.get(path)!;
    const index = this.#random.below(lines.length);
    const old = lines[index]!;
    lines[index] = `agent ${++this.#serial}`;
    return replacing(path, old, lines[index]);
  }

  /** Moves a file, or a folder with all that is in it. Without `to`, removes it. */
  agentMoves(from: string, to?: string) {
    const moved = [...this.withTurn].filter(([path]) => `${path}/`.startsWith(`${from}/`));
    for (const [path, lines] of moved) {
      this.withTurn.delete(path);
      if (to) this.withTurn.set(to + path.slice(from.length), lines);
    }
  }
}

function replacing(path: string, old: string, line: string): Script {
  return `sed -i 's/^${old}$/${line}/' ${path}`;
}

export function bytesOf(world: World) {
  return Object.fromEntries(Array.from(world, ([path, lines]) => [path, `${lines.join("\n")}\n`]));
}
