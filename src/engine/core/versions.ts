import { encodeName } from "../../disk/names.ts";
import { contentOf, type Target } from "../../history/content.ts";
import { changeAfter, changeOf } from "../../history/history.ts";
import type { Version } from "../../history/version.ts";
import type { Content } from "../../ledger/ledger.ts";
import type { Core } from "./core.ts";

/** A plan asks for the name of each new file several times. */
const named = new WeakMap<Buffer, string>();

export function versionOf({ store }: Core, target: Target): Version {
  if (target.kind !== "new-file") return target;
  const { bytes, mode } = target;
  const blob = named.get(bytes) ?? store.blobs.nameOf(bytes, false).blob;
  named.set(bytes, blob);
  return { kind: "file", blob, size: bytes.length, mode };
}

/** What a path held as the entry `moment` left it. */
export function versionAsOf({ history, tree }: Core, path: string, moment: number): Version {
  const next = changeAfter(history, path, moment);
  return (next && changeOf(next)?.before) ?? tree.versionAt(path);
}

export function contentIn({ ledgers }: Core, version: Version): Content {
  return contentOf(version, ledgers.sources.readBlob);
}

export function contentNow(core: Core, path: string): Content {
  return contentIn(core, core.tree.versionAt(path));
}

/** A version's bytes as git would hold them. */
export function storedBytes({ store }: Core, version: Version): Buffer | undefined {
  if (version.kind === "link") return encodeName(version.target);
  return version.kind === "file" ? store.blobs.read(version) : undefined;
}
