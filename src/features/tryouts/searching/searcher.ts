import { Audience } from "../../../audience.ts";
import { Fault, faultData } from "../../../fault.ts";
import type { Check } from "../views.ts";
import { noCheckWords } from "../words.ts";
import { printedWord } from "../../../printed-word.ts";
import { bisectInChild, type CliLaunch } from "./child.ts";
import type { Search, SearchEnd } from "./search.ts";

interface Start {
  /** As it is now. */
  check: Check;
  /** The line that the user agreed to. It is only compared with the check. */
  shown: string;
  launch: CliLaunch;
}

interface Job {
  search: Search;
  stop: AbortController;
  ended: Promise<void>;
}

/** One process's searches: the latest of each workspace, by its root. */
export class Searcher {
  readonly #jobs = new Map<string, Job>();
  readonly #audience = new Audience();
  #isClosed = false;

  get isBusy(): boolean {
    return [...this.#jobs.values()].some(({ search }) => !search.end);
  }

  latest(root: string): Search | undefined {
    return this.#jobs.get(root)?.search;
  }

  /** Hears whenever a workspace's search has changed. Returns the way to stop. */
  subscribe(listener: (root: string) => void): () => void {
    return this.#audience.add(listener);
  }

  /** While one runs in that workspace, it does nothing. */
  start(root: string, { check, shown, launch }: Start): void {
    const latest = this.latest(root);
    if (latest && !latest.end) return;
    if (this.#isClosed) throw new Fault("busy", "keepundo is stopping.", "Try again in a moment.");
    if (!check.command) {
      const { message, hint } = noCheckWords(check, printedWord);
      throw new Fault("no-check", message, hint);
    }
    if (check.command !== shown)
      throw new Fault(
        "stale",
        "The check has changed since it was shown, so nothing was run.",
        "Look again.",
      );

    const stop = new AbortController();
    const ended = bisectInChild(root, {
      ...launch,
      signal: stop.signal,
      onRun: (news) => {
        const earlier = this.latest(root)?.runs.slice(0, news.run - 1) ?? [];
        this.#change(root, { runs: [...earlier, news], remark: undefined });
      },
      onRemark: (remark) => this.#change(root, { remark }),
    })
      .catch((error: unknown): SearchEnd => ({ fault: faultData(error) }))
      .then((end) => this.#change(root, { end: { ...end, at: Date.now() } }));
    this.#jobs.set(root, { search: { command: shown, runs: [] }, stop, ended });
    this.#audience.tell(root);
  }

  /** Ends when the check's processes have. */
  async stop(root: string): Promise<void> {
    const job = this.#jobs.get(root);
    if (!job || job.search.end) return;
    job.stop.abort();
    this.#change(root, { isStopping: true });
    await job.ended;
  }

  /** Drops an answer that has been acted on. */
  forget(root: string): void {
    if (this.latest(root)?.end && this.#jobs.delete(root)) this.#audience.tell(root);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([...this.#jobs.keys()].map((root) => this.stop(root)));
  }

  #change(root: string, change: Partial<Search>): void {
    const job = this.#jobs.get(root);
    if (job) job.search = { ...job.search, ...change };
    this.#audience.tell(root);
  }
}
