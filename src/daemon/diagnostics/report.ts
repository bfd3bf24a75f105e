import type { Diagnostics, FileProblems, ServerView } from "../../api/diagnostics.ts";
import type { Examined } from "../../insight/diagnostics/examine.ts";
import { languageOf, type Preset } from "../../insight/diagnostics/presets.ts";
import {
  countsOf,
  introducedIn,
  type Problem,
  type ProblemCounts,
} from "../../insight/diagnostics/problem.ts";
import { type SourceChange, touchedIn } from "../../insight/diagnostics/sources.ts";
import type { Station } from "./station.ts";

/** A language, with its station or the reason why it has none. */
export interface Service {
  preset: Preset;
  station: Station | "untrusted" | "off" | "missing";
}

const MAX_LISTED = 100;

const NOT_SERVED = {
  untrusted: "The workspace is not trusted.",
  off: "Its language server is switched off.",
  missing: "Its language server is not installed.",
};

export function reportOf(
  thread: string,
  services: Service[],
  changes: SourceChange[],
): Omit<Diagnostics, "thread" | "trusted"> {
  const touched = touchedIn(changes);
  const files = services
    .flatMap((service) =>
      filesOf(
        service,
        thread,
        touched.filter((path) => languageOf(service.preset, path)),
      ),
    )
    .map(fileView);
  const servers = services.map((service) => serverView(service, thread));
  return {
    checking: servers.some(({ state }) => state === "checking"),
    ...sumOf(files),
    introduced: sumOf(files.map(({ introduced }) => introduced)),
    files,
    servers,
  };
}

/** Without a thread, it speaks of the one that was checked last. */
export function serverView(
  { preset: { name, language, install }, station }: Service,
  thread?: string,
): ServerView {
  if (typeof station === "string")
    return { name, language, state: station, detail: station === "missing" ? install : undefined };
  const { failure, results, isRunning } = station;
  const state = station.pending(thread) ? "checking" : failure ? "failed" : isRunning ? "ready" : "resting";
  const result = thread === undefined ? [...results.values()].at(-1) : results.get(thread);
  const checked = result?.files.filter(({ unchecked }) => !unchecked) ?? [];
  const found = { ...countsOf(checked.flatMap(({ problems }) => problems)), files: checked.length };
  const { program } = station.surroundings.program;
  return {
    name,
    language,
    state,
    detail: failure?.message,
    program,
    found: found.files > 0 ? found : undefined,
  };
}

function filesOf({ station }: Service, thread: string, touched: string[]): Examined[] {
  const known = typeof station === "string" ? [] : (station.results.get(thread)?.files ?? []);
  const why =
    typeof station === "string" ? NOT_SERVED[station] : (station.failure?.message ?? "It is being checked.");
  const byPath = new Map(known.map((file) => [file.path, file]));
  const own = new Set(touched);
  return [
    ...touched.map((path) => ({
      problems: [],
      ...(byPath.get(path) ?? { unchecked: why }),
      path,
      touched: true,
    })),
    ...known.filter((file) => !file.touched && !own.has(file.path)),
  ];
}

function fileView({ problems, ...file }: Examined): FileProblems {
  const rank = ({ origin, severity }: Problem): number =>
    2 * Number(origin !== "thread") + Number(severity !== "error");
  return {
    ...file,
    ...countsOf(problems),
    introduced: countsOf(introducedIn(problems)),
    problems: problems.toSorted((a, b) => rank(a) - rank(b) || a.line - b.line).slice(0, MAX_LISTED),
  };
}

function sumOf(all: ProblemCounts[]): ProblemCounts {
  return {
    errors: all.reduce((sum, { errors }) => sum + errors, 0),
    warnings: all.reduce((sum, { warnings }) => sum + warnings, 0),
  };
}
