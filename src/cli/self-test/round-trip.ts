import { hash } from "node:crypto";
import { closeSync, lstatSync, mkdirSync, openSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import type { Client } from "../../api/client.ts";
import { systemCode } from "../../fault.ts";
import type { Outcome } from "../../library/views.ts";
import { type At, type AwkwardChange, CHANGES } from "./changes.ts";
import type { Finding } from "./finding.ts";

/** What each path holds, read without any of keepundo's own code. */
type Snapshot = Map<string, string>;

interface Trial {
  change: AwkwardChange;
  /** In the workspace. */
  folder: string;
  /** As it would be had the agent done nothing. */
  withoutAgent: Snapshot;
}

/** A reader lets go after this many milliseconds, as a virus scanner does. */
const READS_FOR = 1000;

/**
 * Records all the changes as one turn, undoes it and redoes it. Each change has a folder of its own, so it is judged
 * alone. `base` is an empty folder.
 */
export async function roundTrip(client: Client, base: string): Promise<Finding[]> {
  const where = { root: join(base, "project") };
  const rehearsed = CHANGES.map((change, index) => rehearse(change, String(index), base));
  const trials = rehearsed.filter((each) => "change" in each);
  const at = ({ folder }: Trial): At => within(join(where.root, folder));
  const call = { thread: "self-test", id: "1" };

  for (const trial of trials) trial.change.before(at(trial));
  await client.call(where, "beginTurn", { thread: call.thread, calls: true });
  await client.call(where, "beginCall", { ...call, tool: "self-test" });
  for (const trial of trials) trial.change.agent(at(trial));
  await client.call(where, "endCall", call);
  const [gap] = (await client.call(where, "endTurn", { thread: call.thread })).gaps;
  if (gap) return [{ subject: "recording", state: "fault", message: gap }];
  for (const trial of trials) trial.change.person?.(at(trial));

  const look = (): Snapshot[] => trials.map(({ folder }) => snapshotOf(join(where.root, folder)));
  const done = look();
  const release = trials.map((trial) => hold(trial.change, at(trial)));
  const undo = await client
    .call(where, "apply", { request: { verb: "undo", partial: true } })
    .finally(() => release.forEach((each) => each()));
  const undone = look();
  const redo = await client.call(where, "apply", { request: { verb: "redo", partial: true } });
  const redone = look();
  const { ok, faults } = await client.call(where, "check", {});

  const judged = (trial: Trial): Finding => {
    const { change, folder, withoutAgent } = trial;
    const index = trials.indexOf(trial);
    const fault =
      faultIn("undo", undo, folder, undone[index], change.open?.flags === "a" ? done[index] : withoutAgent) ??
      faultIn("redo", redo, folder, redone[index], done[index]);
    return { subject: change.name, state: fault ? "fault" : "ok", message: fault ?? "" };
  };
  return [
    ...rehearsed.map((each) => ("change" in each ? judged(each) : each)),
    { subject: "the store", state: ok ? "ok" : "fault", message: faults[0] ?? "" },
  ];
}

/** Makes a change outside the workspace, to learn whether this disk can hold it, and what its undo must give. */
function rehearse(change: AwkwardChange, folder: string, base: string): Trial | Finding {
  const [withAgent, without] = [join(base, "with", folder), join(base, "without", folder)];
  const untried = (why: string): Finding => ({
    subject: change.name,
    state: "note",
    message: `not tried: ${why}`,
  });
  try {
    for (const each of [withAgent, without]) change.before(within(each));
    change.agent(within(withAgent));
    for (const each of [withAgent, without]) change.person?.(within(each));
  } catch (error) {
    if (!systemCode(error)) throw error;
    return untried(`the system refuses it (${systemCode(error)})`);
  }
  const withoutAgent = snapshotOf(without);
  if (difference(snapshotOf(withAgent), withoutAgent)) return { change, folder, withoutAgent };
  return untried("on this disk it changes nothing");
}

function within(folder: string): At {
  mkdirSync(folder, { recursive: true });
  return (path) => join(folder, path);
}

/** Returns the way to let go. */
function hold({ open }: AwkwardChange, at: At): () => void {
  let fd = open && openSync(at(open.path), open.flags);
  const release = (): void => {
    if (fd !== undefined) closeSync(fd);
    fd = undefined;
  };
  if (open?.flags === "r") setTimeout(release, READS_FOR).unref();
  return release;
}

function faultIn(
  verb: string,
  { left }: Outcome,
  folder: string,
  found: Snapshot = new Map(),
  wanted: Snapshot = new Map(),
): string | undefined {
  const wrong = difference(found, wanted);
  const reason = left.find(({ path }) => path.startsWith(`${folder}/`))?.reason;
  return wrong && `after the ${verb}, ${wrong}${reason ? `. It was left: ${reason}` : ""}`;
}

function difference(found: Snapshot, wanted: Snapshot): string | undefined {
  const path = [...wanted.keys(), ...found.keys()].find((each) => found.get(each) !== wanted.get(each));
  return path && `${path} is ${found.get(path) ?? "missing"}, and should be ${wanted.get(path) ?? "gone"}`;
}

function snapshotOf(root: string, folder = "", snapshot: Snapshot = new Map()): Snapshot {
  for (const name of readdirSync(join(root, folder))) {
    const [path, file] = [folder + name, join(root, folder, name)];
    const stats = lstatSync(file);
    const mode = `mode ${(stats.mode & 0o777).toString(8)}`;
    if (stats.isSymbolicLink()) snapshot.set(path, `a link to ${readlinkSync(file)}`);
    else if (stats.isDirectory()) snapshotOf(root, `${path}/`, snapshot.set(path, `a folder of ${mode}`));
    else snapshot.set(path, `a file of ${mode} and hash ${hash("sha256", readFileSync(file)).slice(0, 12)}`);
  }
  return snapshot;
}
