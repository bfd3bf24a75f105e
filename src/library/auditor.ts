import { setImmediate as breathe } from "node:timers/promises";
import { recover } from "../engine/acting/apply.ts";
import { recoverCommit } from "../engine/committing/intent.ts";
import type { Core } from "../engine/core/core.ts";
import { tryCapture } from "../engine/recording/capture.ts";

/** Lets the hook of a turn's edge finish first. */
const AUDIT_AFTER = 20;
/** A hook that comes meanwhile waits this many milliseconds for the lock. */
const SLICE = 2;

/** Carries on a workspace's audit between its calls, and records what that finds. */
export class Auditor {
  readonly #core: Core;
  readonly #onRecorded: () => void;
  #isAwake = false;

  constructor(core: Core, onRecorded: () => void) {
    this.#core = core;
    this.#onRecorded = onRecorded;
  }

  /** Call it after each call, which may have begun an audit. */
  wake(): void {
    if (this.#isAwake || !this.#core.scanner.audit) return;
    this.#isAwake = true;
    setTimeout(() => void this.#work(), AUDIT_AFTER).unref();
  }

  /** Does all that is left. The caller holds the lock. */
  async finish(): Promise<void> {
    const core = this.#core;
    if (!core.scanner.audit) return;
    core.report = () => {};
    // Another process may have died in the middle of a write.
    await recover(core);
    await recoverCommit(core);
    if (await tryCapture(core, { basis: "audit" })) core.scanner.dropAudit();
    this.#onRecorded();
  }

  async #work(): Promise<void> {
    const core = this.#core;
    try {
      while (core.scanner.audit) {
        await core.exclusive(async () => {
          if (core.isDisplaced) core.scanner.dropAudit();
          else if (!(await core.scanner.audit?.advance(SLICE))) await this.finish();
        });
        await breathe();
      }
    } catch {
      // Whatever stopped it stops the next call too, and is reported there.
      core.scanner.dropAudit();
    } finally {
      this.#isAwake = false;
    }
  }
}
