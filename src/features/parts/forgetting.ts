// What is forgotten goes from every store that holds a part of it. A guest has a copy of its turns' prompts.

import { parse, resolve } from "node:path";
import { z } from "zod";
import { resolved } from "../../disk/paths.ts";
import { ENGINE_CALLS } from "../../engine/calls.ts";
import { declareCall, type RequestOf } from "../../engine/core/call.ts";
import { userPath } from "../../engine/core/locate.ts";
import { versionsByPath } from "../../engine/upkeep/versions.ts";
import * as field from "../../engine/views/fields.ts";
import { placed } from "../../engine/views/parts.ts";
import type { ForgetReport } from "../../engine/views/store.ts";
import { faultData } from "../../fault.ts";
import { grouped } from "../../grouped.ts";
import { ALL_THREADS } from "../../history/ids.ts";
import { isWithin } from "../../history/path.ts";
import { registration } from "../../store/registry.ts";
import { listOf } from "../../text.ts";
import { ownGuestsOf } from "./links.ts";
import { ownerAmong, type Share } from "./reviewing/shares.ts";
import { followed, ifStillThere, placeOf, type Reach, spansOf } from "./span.ts";

type Request = RequestOf<typeof ENGINE_CALLS.forget>;

export async function forgetWhole(reach: Reach, request: Request): Promise<ForgetReport> {
  const { root: asker, call } = reach;
  const [inParts, singly] = [await sharesOf(reach, request), await singleFileShares(reach, request)];
  const shares = [
    ...singly,
    ...inParts.filter(({ root }) => !singly.some((each) => each.root === root && request.what === "paths")),
  ];
  if (shares.every(({ root }) => root === asker)) return call(asker, ENGINE_CALLS.forget, request);
  const reports: (ForgetReport & { root: string })[] = [];
  for (const { root, request: share } of shares) {
    const report = await ifStillThere(root, call(root, ENGINE_CALLS.forget, share)).catch(
      (error: unknown) => {
        // The project that holds a file may have nothing of it, since it was stored singly.
        if (singly.length === 0 || faultData(error).code !== "unknown-path") throw error;
      },
    );
    if (report) reports.push({ ...report, root });
  }
  const others = [...new Set(reports.map(({ root }) => root))].filter((root) => root !== asker);
  const asAsked = reports.map((report) => (report.root === asker ? report : reportAt(asker, report)));
  const named = reports.map(({ root, subject }) => (root === asker ? subject : `${subject} in ${root}`));
  return {
    done: !request.dryRun,
    subject:
      request.what === "paths"
        ? named.join(", ")
        : `${reports.at(-1)?.subject}, and its work in ${listOf(others, 5)}`,
    versions: reports.reduce((sum, { versions }) => sum + versions, 0),
    pending: asAsked.flatMap(({ pending }) => pending),
    excluded: asAsked.flatMap(({ excluded }) => excluded),
    left: asAsked.flatMap(({ left }) => left),
    elsewhere: [...new Set(reports.flatMap(({ elsewhere }) => elsewhere))].filter(
      (root) => root !== asker && !others.includes(root),
    ),
  };
}

/** Those of some absolute paths at or below which the workspace of single files holds any. */
export const storedSingly = declareCall({
  request: z.object({ paths: field.paths }),
  openTo: "features",
  run: (core, { paths }): string[] => {
    const stored = [...versionsByPath(core)].filter(([, versions]) =>
      versions.some(({ kind }) => kind === "file"),
    );
    return paths.filter((path) => stored.some(([file]) => isWithin(file, userPath(core.root, path))));
  },
});

/** A file may have been stored singly by any thread, before its folder was a project or from outside it. */
async function singleFileShares(
  { root: asker, places, call }: Reach,
  request: Request,
): Promise<Share<Request>[]> {
  const { root } = parse(asker);
  if (root === asker || !registration(places.data, root)) return [];
  const named =
    request.what === "paths" ? request.paths.filter(Boolean) : request.what === "workspace" ? ["."] : [];
  const paths = await call(root, storedSingly, {
    paths: named.map((path) => resolved(resolve(asker, path))),
  });
  const share: Request =
    request.what === "paths"
      ? { ...request, paths }
      : { what: "paths", paths, mayReturn: true, dryRun: request.dryRun };
  return paths.length > 0 ? [{ root, request: share }] : [];
}

/** The home comes last: if one before it fails, the same request still finds them all. */
async function sharesOf(reach: Reach, request: Request): Promise<Share<Request>[]> {
  const { root: asker, places, call } = reach;
  if (request.what === "checkpoint") return [{ root: asker, request }];
  if (request.what === "paths") {
    const ownerOf = ownerAmong(asker, await spansOf(reach, ALL_THREADS));
    return Array.from(grouped(request.paths, ownerOf), ([root, paths]) => ({
      root,
      request: { ...request, paths: paths.map((path) => path && resolve(asker, path)) },
    }));
  }
  if (!reach.isLinked) return [{ root: asker, request }];
  const [span] = request.what === "thread" ? await spansOf(reach, request.thread) : [];
  const home = span?.home ?? { root: asker, thread: request.what === "thread" ? request.thread : undefined };
  const guests = await call(home.root, ownGuestsOf, { thread: home.thread });
  const forgetThread = (thread: string): Request => ({ what: "thread", thread, dryRun: request.dryRun });
  return [
    ...guests
      .map((guest) => followed(places, guest))
      .filter(({ root }) => registration(places.data, root))
      .map(({ root, thread }) => ({ root, request: forgetThread(thread) })),
    { root: home.root, request: home.thread === undefined ? request : forgetThread(home.thread) },
  ];
}

function reportAt(asker: string, report: ForgetReport & { root: string }): ForgetReport {
  const place = placeOf(asker, report.root);
  return {
    ...report,
    pending: report.pending.map((path) => place.prefix + path),
    excluded: report.excluded.map((path) => place.prefix + path),
    left: report.left.map((left) => placed(place, left)),
  };
}
