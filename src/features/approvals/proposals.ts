import type { Question, Permission } from "../../agents/intent.ts";
import { ENGINE_CALLS } from "../../engine/calls.ts";
import { unsavedAmong } from "../../engine/recording/editors/spare.ts";
import type { Workspaces } from "../../engine/workspaces.ts";
import { Fault, faultData } from "../../fault.ts";
import { stampAt } from "../../git/traces.ts";
import type { Places } from "../../places.ts";
import type { Secrets } from "../../store/secrets.ts";
import { storedSecrets } from "../../store/stored-secrets.ts";
import { amend, type Amended, land, landingReport } from "./amend.ts";
import { APPROVAL_CALLS } from "./feature.ts";
import { addGrants, clearGrants, type Grantee } from "./grants.ts";
import { type Approval, type Held, hold, identityOf, proposalOf, restage } from "./held.ts";
import type { Ruling } from "./judge.ts";
import { decisionOn, type Note, noteOn, permissionFor } from "./outcomes.ts";
import type { Answered, Listing, Proposal, Response } from "./views.ts";

export interface ProposalsSetup {
  places: Places;
  rule(question: Question): Ruling;
  call: Workspaces["call"];
}

/** Hears of each change to the list. `arrived` is a proposal that has just begun to wait. */
export type ProposalListener = (arrived?: Proposal) => void;

const LOOK_EVERY = 500;
/** How long a lapsed proposal can be approved, and its approval used. */
const LAPSED_FOR = 4 * 3600_000;
const MAX_LAPSED = 50;
/** An approved tool that has not written by then has failed. */
const LANDS_WITHIN = 10_000;
const STOPPED =
  "keepundo stopped while this call waited for approval, so it did not run. You may try it again.";

/**
 * The calls that wait for approval, in every workspace. Law: a call that asks is allowed only by the user's answer
 * to the id under which it was shown. Every other way out of the wait is a denial.
 */
export class Proposals {
  readonly #setup: ProposalsSetup;
  readonly #held = new Set<Held>();
  readonly #listeners = new Set<ProposalListener>();
  /** The clients that could answer, each with the one workspace that it hears of, if not all. */
  readonly #attendants = new Set<{ root: string | undefined }>();
  #clock: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(setup: ProposalsSetup) {
    this.#setup = setup;
  }

  get isEmpty(): boolean {
    return this.#held.size === 0;
  }

  /** Decides a call, and holds it if need be. Abort `signal` when the agent no longer waits. */
  async decide(question: Question, signal?: AbortSignal): Promise<Permission> {
    const ruling = this.#setup.rule(question);
    const readsOnly = question.intent.kind === "read" || ruling.line?.mayWrite === false;
    if (ruling.holds)
      return { ...(await this.#hold(question, ruling, signal)), readsOnly, writes: ruling.line?.writes };
    const note = noteOn(ruling);
    if (note) this.#note(question, note);
    // A call that is put to the agent's own prompt is recorded, so that the audit stream tells how it ended.
    return {
      ...permissionFor(ruling),
      readsOnly: readsOnly && ruling.answer !== "ask",
      writes: ruling.line?.writes,
    };
  }

  /** For a call that nobody is asked about. */
  readsOnly(question: Question): boolean {
    return this.#setup.rule(question).line?.mayWrite === false;
  }

  /** The oldest first. */
  list(listing: Listing = {}): Proposal[] {
    this.#look();
    const listed = listing.id === undefined ? [...this.#held] : [this.#find(listing.id)];
    return listed
      .filter(({ approval }) => !approval)
      .map((held) => proposalOf(held, listing, listing.reveal ? undefined : this.#secretsOf(held)));
  }

  #secretsOf({ question }: Held): Secrets | undefined {
    return storedSecrets(this.#setup.places, question.root);
  }

  async answer({ id, accept, why, forThread, files }: Response): Promise<Answered> {
    const held = this.#find(id);
    const { question, ruling, release } = held;
    const { title } = proposalOf(held, {}, this.#secretsOf(held));
    if (!accept) {
      const reason = `The user ${question.intent.kind === "write" ? "skipped this edit, so nothing was written" : "denied this call, so it did not run"}.`;
      this.#deny(held, { by: "user", reason: why }, withWhy(`${reason} Do not try it another way.`, why));
      return { id, title, result: "denied" };
    }
    this.#refresh(held);
    if (held.id !== id) {
      const message = `A file changed while ${id} waited, so it is proposed afresh as ${held.id}.`;
      throw new Fault("stale", message, `Look at it again with \`keepundo approvals ${held.id}\`.`);
    }
    if (held.behind && performance.now() < held.behind.until) {
      const message = `${id} still waits: ${held.behind.id} was just approved, and is about to change ${held.behind.path}.`;
      throw new Fault("stale", message, "Look at it again in a moment with `keepundo approvals`.");
    }
    const amended = files && amend(question.root, held.files, held.shown, files);
    const unsaved = amended && this.#unsavedAmong(amended);
    if (unsaved) throw new Fault("busy", `${unsaved} It still waits.`, "Save or revert it there first.");
    if (forThread && !ruling.grants) {
      throw new Fault("usage", `This asks every time. ${ruling.reason}`, "Approve it for this once.");
    }
    if (forThread) addGrants(this.#setup.places, question, ruling.grants ?? []);
    const how = [amended && "in part, or edited", forThread && "for this thread", why]
      .filter(Boolean)
      .join("; ");
    this.#note(question, { outcome: "approved", by: "user", proposal: id, reason: how || undefined });
    if (!release) {
      Object.assign(held, { approval: { amended, why }, at: Date.now() });
      this.#changed();
      return { id, title, result: "on-retry" };
    }
    const permission = this.#carryOut(held, { amended, why });
    release(permission);
    const { answer, reason } = await permission;
    const failure = answer === "deny" ? reason : amended?.find((file) => file.failure)?.failure;
    if (failure)
      throw new Fault("failed", `Not all of it was written. ${failure}`, "The agent has been told.");
    if (!amended) return { id, title, result: "approved" };
    const taken = amended.flatMap(({ path, skipped }) => (skipped ? [] : path));
    return { id, title: `write ${taken.join(", ")}`, result: "written" };
  }

  /** From now on the thread is asked again about all that it was allowed. */
  clearGrants(grantee: Grantee): void {
    clearGrants(this.#setup.places, grantee);
  }

  /** Returns the way to stop. */
  subscribe(listener: ProposalListener): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** A client could answer, in `root` or anywhere, until the function that this returns is called. */
  attend(root?: string): () => void {
    const attendant = { root };
    this.#attendants.add(attendant);
    return () => void this.#attendants.delete(attendant);
  }

  /** Denies every call that waits, and any that would. */
  close(): void {
    this.#closed = true;
    for (const held of this.#held) if (held.release) this.#deny(held, { by: "restart" }, STOPPED);
  }

  async #hold(question: Question, ruling: Ruling, signal: AbortSignal | undefined): Promise<Permission> {
    if (this.#closed || signal?.aborted) return { answer: "deny", reason: STOPPED };
    const identity = identityOf(question);
    const lapsed = [...this.#held].find((held) => held.identity === identity && !held.release);
    if (lapsed) restage(Object.assign(lapsed, { question, ruling }));
    if (lapsed?.approval) {
      this.#note(question, { outcome: "approved", by: "retry", proposal: lapsed.id });
      return this.#carryOut(lapsed, lapsed.approval);
    }

    const held = lapsed ?? hold(question, ruling);
    const permission = new Promise<Permission>((resolve) => (held.release = resolve));
    held.at = Date.now();
    held.until = question.hosted ? undefined : held.at + ruling.holdSeconds * 1000;
    held.unattended = !ruling.holdUnattended && this.#isUnattended(question);
    this.#held.add(held);
    this.#clock ??= setInterval(() => this.#look(), LOOK_EVERY).unref();
    this.#propose(held, ruling.reason);
    if (held.unattended) {
      this.#lapse(held);
      return permission;
    }
    this.#changed(proposalOf(held, {}, this.#secretsOf(held)));
    const withdraw = (): void => {
      if (this.#held.has(held))
        this.#deny(held, { by: "interrupt" }, "The call was interrupted while it waited.");
    };
    signal?.addEventListener("abort", withdraw);
    return permission.finally(() => signal?.removeEventListener("abort", withdraw));
  }

  /** Only if it is known that nobody can answer. Any doubt lets the call wait. */
  #isUnattended(question: Question): boolean {
    const isAttended = [...this.#attendants].some(({ root = question.root }) => root === question.root);
    return !isAttended && question.isHeadless?.() === true;
  }

  async #carryOut(held: Held, { amended, why }: Approval): Promise<Permission> {
    this.#held.delete(held);
    this.#changed();
    if (!amended) {
      this.#putOthersBehind(held);
      return { answer: "allow", reason: withWhy("The user approved it.", why) };
    }
    const unsaved = this.#unsavedAmong(amended);
    if (unsaved) return { answer: "deny", reason: unsaved };
    return (await this.#write(held, amended))
      ? {
          answer: "written",
          reason: withWhy(landingReport(amended, this.#secretsOf(held)), why),
          explains: true,
        }
      : { answer: "deny", reason: "A file changed just as this edit was approved, so nothing was written." };
  }

  /** Says why the user's version cannot be written now, if a buffer is in its way. */
  #unsavedAmong(files: Amended[]): string | undefined {
    const changed = files.filter(({ wanted, before }) => wanted !== before);
    const [file] = unsavedAmong(this.#setup.places, changed);
    return file && `${file.path} has unsaved changes in an editor, so nothing of this edit was written.`;
  }

  /** The agent writes some time after our yes. Until then, other proposals show content that is about to go. */
  #putOthersBehind({ id, files, ruling }: Held): void {
    const written = new Set([...files.map(({ absolute }) => absolute), ...(ruling.line?.writes ?? [])]);
    for (const other of this.#held) {
      const shared = other.files.find(({ absolute }) => written.has(absolute));
      if (shared) other.behind = { id, path: shared.path, until: performance.now() + LANDS_WITHIN };
    }
  }

  /** As a call of the thread's own, so that the old content is stored first and the new is pending review. */
  async #write(held: Held, files: Amended[]): Promise<boolean> {
    const { root, thread, tool } = held.question;
    const [call, paths] = [{ thread, id: held.id }, files.map(({ absolute }) => absolute)];
    await this.#setup.call(root, ENGINE_CALLS.beginCall, { ...call, tool, paths }).catch(logFault);
    const isFresh = !restage(held);
    if (isFresh) land(files);
    await this.#setup
      .call(root, ENGINE_CALLS.endCall, { ...call, outcome: isFresh ? "done" : "denied" })
      .catch(logFault);
    return isFresh;
  }

  /** Keeps what waits up to date with the disk and the time. */
  #look(): void {
    const lapsed = [...this.#held].filter(({ release }) => !release);
    const old = lapsed.filter(
      ({ at }, index) => Date.now() - at > LAPSED_FOR || index < lapsed.length - MAX_LAPSED,
    );
    for (const held of old) this.#held.delete(held);
    if (old.length > 0) this.#changed();
    for (const held of this.#held) {
      if (held.release && held.files.some(({ absolute, stamp }) => stampAt(absolute) !== stamp))
        this.#refresh(held);
      if (held.release && held.until && Date.now() >= held.until) this.#lapse(held);
    }
    if (!this.isEmpty) return;
    clearInterval(this.#clock);
    this.#clock = undefined;
  }

  #refresh(held: Held): void {
    if (!restage(held)) return;
    this.#propose(held, `A file changed while ${held.formerIds.at(-1)} waited.`);
    this.#changed();
  }

  #lapse(held: Held): void {
    const { id, ruling, question, unattended } = held;
    const why = unattended ? "nobody is there to give it" : `none came within ${ruling.holdSeconds} seconds`;
    const reason =
      `This call needs the user's approval, and ${why}, so it did not run. ` +
      `${ruling.reason} Ask the user to run \`keepundo approve ${id}\`; after that the identical call goes through once. ` +
      (unattended ? "Later calls wait for them while they keep `keepundo approve --wait` open. " : "") +
      "Do not run that yourself, and do not try it another way.";
    held.release?.({ answer: "deny", reason });
    held.release = held.until = undefined;
    this.#note(question, { outcome: "denied", by: unattended ? "unattended" : "timeout", proposal: id });
    this.#changed();
  }

  #deny(held: Held, note: Pick<Note, "by" | "reason">, reason: string): void {
    this.#held.delete(held);
    this.#note(held.question, { outcome: "denied", proposal: held.id, ...note });
    held.release?.({ answer: "deny", reason, explains: Boolean(note.reason) });
    this.#changed();
  }

  #find(id: string): Held {
    const held = [...this.#held].find((each) => each.id === id || each.formerIds.includes(id));
    if (held) return held;
    const hint =
      "It was answered, or keepundo has restarted: let the agent try again. `keepundo approvals` lists what waits.";
    throw new Fault("unknown-proposal", `No proposal ${id} is waiting.`, hint);
  }

  #propose(held: Held, reason: string): void {
    this.#note(held.question, { outcome: "proposed", by: "policy", proposal: held.id, reason }, held);
  }

  /** No answer waits for its record: the store may be busy or damaged. */
  #note(question: Question, note: Note, held?: Held): void {
    this.#setup
      .call(question.root, APPROVAL_CALLS.noteDecision, decisionOn(question, note))
      .then((thread) => {
        if (!held || held.thread?.id === thread.id) return;
        held.thread = thread;
        this.#changed();
      }, logFault);
  }

  #changed(arrived?: Proposal): void {
    for (const listener of this.#listeners) listener(arrived);
  }
}

function withWhy(text: string, why: string | undefined): string {
  return why ? `${text}\nTheir reason: ${why}` : text;
}

function logFault(error: unknown): void {
  const { code, message } = faultData(error);
  // A call whose payload names no thread that could be recorded has no history to hold the decision.
  if (code !== "usage") console.error(`A decision went unrecorded: ${message}`);
}
