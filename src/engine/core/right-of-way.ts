import { setTimeout as sleep } from "node:timers/promises";
import { type Call, goesFirst } from "./call.ts";
import type { Locked } from "./unlocked.ts";

// A call that only reads may take seconds, and has the workspace to itself meanwhile. When an agent's hook is waiting, it
// stops at its next file and begins again after the hook. What it had worked out by then is mostly remembered.

/** Unwinds a reading call. It is no fault, and never reaches a caller. */
class GivingWay extends Error {}

const GAVE_WAY: unique symbol = Symbol("gave way");

/** After this many milliseconds a call no longer gives way, or an agent that never pauses could put it off for ever. */
const PATIENCE = 30_000;

/** Lets the calls that an agent waits for pass those that only read. */
export class RightOfWay {
  /** Whether another thread has sent this one a hook's call, which cannot arrive in the middle of synchronous work. */
  isHookOnItsWay: () => boolean = () => false;
  /** Stands for the call under way, if it has given way and begun again. What is remembered under it goes with the call. */
  resumed: object | undefined;
  #hooksInLine = 0;
  #isReading = false;
  #hasGivenWay = false;

  get isHookWaiting(): boolean {
    return this.#hooksInLine > 0 || this.isHookOnItsWay();
  }

  /** Does a call's work under the lock, when its turn has come. */
  inTurn<T>(call: Pick<Call, "openTo" | "givesWay">, locked: Locked, work: () => Promise<T>): Promise<T> {
    if (call.givesWay) return this.#afterHooks(locked, work);
    if (!goesFirst(call)) return locked(work);
    this.#hooksInLine++;
    return locked(work).finally(() => this.#hooksInLine--);
  }

  /** Takes the lock for `work` as often as it needs to get through. */
  async #afterHooks<T>(locked: Locked, work: () => Promise<T>): Promise<T> {
    const deadline = performance.now() + PATIENCE;
    const call = {};
    const again = (): Promise<T> => {
      this.resumed = call;
      return work().finally(() => (this.resumed = undefined));
    };
    for (let attempt = work; performance.now() < deadline; attempt = again) {
      const result = await locked(() => this.reading(attempt));
      if (result !== GAVE_WAY) return result;
      // The hook's call reaches this thread only when it is idle. It then has the next place in line.
      await sleep(1);
    }
    return locked(again);
  }

  /** Runs work that can be dropped halfway and begun again. The caller holds the lock. */
  async reading<T>(work: () => T | Promise<T>): Promise<T | typeof GAVE_WAY> {
    [this.#isReading, this.#hasGivenWay] = [true, false];
    // The work may catch every error and go on with less, so its outcome does not tell.
    try {
      this.giveWay();
      const result = await work();
      return this.#hasGivenWay ? GAVE_WAY : result;
    } catch (error) {
      if (this.#hasGivenWay) return GAVE_WAY;
      throw error;
    } finally {
      this.#isReading = false;
    }
  }

  /** For the part of a reading call that writes, such as its capture. */
  async writing<T>(work: () => T | Promise<T>): Promise<T> {
    this.giveWay();
    const wasReading = this.#isReading;
    this.#isReading = false;
    try {
      return await work();
    } finally {
      this.#isReading = wasReading;
    }
  }

  /** Call it often in long work, and only where an error leaves everything that is remembered whole. */
  readonly giveWay = (): void => {
    if (!this.#isReading || !(this.#hasGivenWay || this.isHookWaiting)) return;
    this.#hasGivenWay = true;
    throw new GivingWay("An agent's hook goes first.");
  };
}
