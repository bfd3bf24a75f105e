import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { version } from "../../../package.json" with { type: "json" };
import { Client } from "../../api/client.ts";
import { faultData } from "../../fault.ts";
import { systemName } from "../../platform/index.ts";
import { plural } from "../../text.ts";
import { EXIT, type Session } from "../session.ts";
import { paint, plain } from "../style.ts";
import type { Finding } from "./finding.ts";
import { roundTrip } from "./round-trip.ts";
import { tryWatcher } from "./watching.ts";

/** It is meant to be sent to us, so it names no path, user or machine. */
interface Report {
  ok: boolean;
  keepundo: string;
  node: string;
  system: string;
  /** Of the temporary folder: whether it takes two spellings for one name. */
  disk: { foldsCase: boolean; foldsAccents: boolean };
  seconds: number;
  findings: Finding[];
}

const PATIENCE_SECONDS = 60;

/** Tries keepundo on this machine, with a daemon, a store and a project that are all its own. */
export async function selfTest(session: Session): Promise<void> {
  const began = performance.now();
  const base = realpathSync.native(mkdtempSync(join(tmpdir(), "keepundo-")));
  // A daemon leaves when its socket has gone.
  process.once("exit", () => rmSync(base, { recursive: true, force: true, maxRetries: 10 }));
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(EXIT.failed));
  const folder = (name: string): string => {
    mkdirSync(join(base, name));
    return join(base, name);
  };

  // The daemon finds its folders by this variable too.
  process.env.KEEPUNDO_HOME = folder("home");
  const client = new Client();
  const findings = [
    ...(await attempt("undo and redo", () => roundTrip(client, folder("trip")).finally(() => client.stop()))),
    ...(await attempt("the watcher", async () => [await tryWatcher(folder("watch"))])),
  ].map((finding) => ({ ...finding, message: withoutPlaces(finding.message, base) }));
  const report: Report = {
    ok: findings.every(({ state }) => state !== "fault"),
    keepundo: version,
    node: process.versions.node,
    system: systemName(),
    disk: { foldsCase: folds(base, "a", "A"), foldsAccents: folds(base, "\u00e9", "e\u0301") },
    seconds: Math.round((performance.now() - began) / 100) / 10,
    findings,
  };
  session.answer(report, () => rowsOf(report));
  // A call to a daemon that hangs may still be open.
  if (!report.ok) process.stdout.write("", () => process.exit(EXIT.failed));
}

async function attempt(subject: string, work: () => Promise<Finding[]>): Promise<Finding[]> {
  const fault = (message: string): Finding[] => [{ subject, state: "fault", message }];
  const late = fault(`no answer within ${PATIENCE_SECONDS} seconds`);
  return Promise.race([
    work().catch((error: unknown) => fault(faultData(error).message)),
    sleep(PATIENCE_SECONDS * 1000, late, { ref: false }),
  ]);
}

function folds(base: string, name: string, respelt: string): boolean {
  writeFileSync(join(base, name), "");
  return existsSync(join(base, respelt));
}

/** A failure may quote a path, and a path may hold the user's name. */
function withoutPlaces(message: string, base: string): string {
  const standIns = [
    [base, "TEMP"],
    [tmpdir(), "TEMP"],
    [homedir(), "HOME"],
  ] as const;
  const spellings = (path: string): string[] => [
    path,
    path.replaceAll("\\", "/"),
    path.replaceAll("\\", "\\\\"),
  ];
  return standIns
    .flatMap(([path, standIn]) =>
      path.length > 1 ? spellings(path).map((each) => [each, standIn] as const) : [],
    )
    .reduce((text, [path, standIn]) => text.replaceAll(path, standIn), message);
}

function rowsOf({ ok, keepundo, node, system, disk, seconds, findings }: Report): string[] {
  const marks = { ok: paint("green", "ok   "), note: paint("yellow", "note "), fault: paint("red", "fault") };
  const faults = findings.filter(({ state }) => state === "fault").length;
  const says = (isFolded: boolean): string => (isFolded ? "folds" : "keeps");
  return [
    `keepundo ${keepundo}, Node ${node}, ${system}`,
    `The temporary folder ${says(disk.foldsCase)} case, and ${says(disk.foldsAccents)} the spelling of accents.`,
    "",
    ...findings.map(
      ({ subject, state, message }) => `${marks[state]}  ${subject}${message && `: ${plain(message)}`}`,
    ),
    "",
    ok
      ? `No faults found in ${seconds} s.`
      : `${plural(faults, "fault")} found in ${seconds} s. Please send us this report. It holds nothing of yours.`,
  ];
}
