import type { Stats } from "node:fs";
import { systemCode } from "../fault.ts";
import { grouped } from "../grouped.ts";
import { ancestorsOf, childOf, nameOf, parentOf } from "../history/path.ts";
import { ABSENT, sameVersion, type Uncovered, type Version } from "../history/version.ts";
import type { Coverage } from "./coverage.ts";
import { folded, listFolder } from "./names.ts";
import { holdsSingleFiles } from "./paths.ts";
import { bytesAt, ifVisible, modeIn, statAt, versionUnlessFile } from "./read.ts";
import { inRepository, type Repository, type IgnoreRules, rulesAtTop, withIgnoreFile } from "./rules.ts";
import type { TreeNode, Stamp, Tree } from "./tree.ts";

export interface WalkSetup {
  root: string;
  tree: Tree;
  coverage: Coverage;
  /** What git knows at a folder that is the workspace itself or holds a `.git`. */
  repositoryAt(folder: string): Promise<Repository>;
  /** Paths that are covered even if ignored, because an edit tool names them or a command would destroy them. */
  named: readonly string[];
  /** When given, files that have become ignored leave coverage, unless this holds them. */
  holds?: (path: string) => boolean;
  /** Files that leave so even if the ignore rules have not changed. */
  rejudged?: ReadonlySet<string>;
  /** Called for each folder just before it is listed. */
  onFolder(path: string): void;
}

/** A folder that is walked, with what its children need to know. */
export interface Place {
  rules: IgnoreRules;
  ignored: Uncovered | undefined;
  partial: boolean;
}

/** A path that is not as the tree has it. With no node and no stats it is gone. */
export interface Sighting {
  path: string;
  node: TreeNode | undefined;
  /** A file that must be read before its node is known. */
  unread?: { size: number; stamp: Stamp; mode: number; links: number; isIgnored: boolean };
  /** Survives a move, unlike the path. */
  identity?: string;
}

/** One pass over the disk that looks at names and stamps, and reads no file but the ignore files. */
export class Walk {
  readonly sightings: Sighting[] = [];
  readonly #setup: WalkSetup;
  readonly #places: Map<string, Place>;
  readonly #queue: {
    path: string;
    stats: Stats;
    outer: Place | undefined;
    ignored: Uncovered | undefined;
  }[] = [];
  readonly #named = new Map<string, Set<string>>();

  /** `places` is kept between walks, so that the next can start at any folder. */
  constructor(setup: WalkSetup, places: Map<string, Place>) {
    this.#setup = setup;
    this.#places = places;
    for (const path of setup.named.flatMap((each) => [each, ...ancestorsOf(each)])) {
      this.#named.set(
        parentOf(path),
        (this.#named.get(parentOf(path)) ?? new Set<string>()).add(nameOf(path)),
      );
    }
  }

  startAtRoot(stats: Stats): void {
    this.#places.clear();
    const ignored = holdsSingleFiles(this.#setup.root) ? "outside" : undefined;
    this.#queue.push({ path: "", stats, outer: undefined, ignored });
  }

  startAt(path: string): void {
    const place = this.#places.get(parentOf(path));
    const known = this.#setup.tree.get(path);
    if (!place || (place.partial && !known && !this.#isNamed(path))) return;
    this.#visit(path, known, place, false);
  }

  /**
   * The same for paths whose last name may be spelled otherwise on the disk. A disk that folds names answers to every
   * spelling, so only the folder's listing tells which one it holds, and which has gone.
   */
  startNear(paths: string[]): void {
    const { root, tree } = this.#setup;
    // Outer folders come first, since they may find that an inner one has gone.
    const folders = [...grouped(paths, parentOf)].sort(([a], [b]) => a.length - b.length);
    for (const [folder, inside] of folders) {
      const place = this.#places.get(folder);
      if (!place) continue;
      const wanted = new Set(inside.map((path) => folded(nameOf(path))));
      const listed = place.partial ? undefined : ifVisible(() => new Set(listFolder(root, folder)));
      const known = tree.namesIn(folder);
      const named = place.partial ? (this.#named.get(folder) ?? []) : [];
      for (const name of new Set([...known, ...(listed ?? named)])) {
        const [path, node] = [childOf(folder, name), tree.child(folder, name)];
        if (listed && !listed.has(name)) this.#gone(path, node, place);
        else if (!node || wanted.has(folded(name))) this.#visit(path, node, place, false);
      }
    }
  }

  /** Walks one more folder. Returns false when there is none. */
  async step(): Promise<boolean> {
    const next = this.#queue.pop();
    if (!next) return false;
    const { path, stats, outer, ignored } = next;
    const { tree, coverage, root, holds } = this.#setup;
    const known = tree.get(path);
    const partial = ignored !== undefined && !coverage.leadsToIncluded(path);
    let names = partial ? this.#askedFor(path, outer?.rules) : [];
    if (ignored && partial && outer && names.length === 0 && !this.#isNamed(path))
      return this.#uncovered(path, known, stats, ignored);

    this.#setup.onFolder(path);
    let rules: IgnoreRules;
    try {
      if (!partial) names = listFolder(root, path);
      const isTop = !outer || (!partial && names.includes(".git"));
      rules = isTop ? rulesAtTop(path, await this.#setup.repositoryAt(path)) : outer.rules;
      if (isTop && outer && rules.repository.isLinkedWorktree)
        return this.#uncovered(path, known, stats, "worktree");
      if (names.includes(".gitignore") && statAt(root, childOf(path, ".gitignore"))?.isFile()) {
        rules = withIgnoreFile(rules, path, bytesAt(root, childOf(path, ".gitignore")).toString());
      }
    } catch (error) {
      if (!outer || !systemCode(error)) throw error;
      return systemCode(error) === "ENOENT"
        ? this.#gone(path, known, outer)
        : this.#uncovered(path, known, stats, "unreadable");
    }

    const place = { rules, ignored, partial };
    const rejudge = holds !== undefined && known?.rules !== rules.digest;
    const node: TreeNode = {
      version: { kind: "folder", mode: modeIn(stats) },
      rules: (!holds && known?.rules) || rules.digest,
    };
    if (partial) node.partial = true;
    if (
      !known ||
      !sameVersion(known.version, node.version) ||
      known.rules !== node.rules ||
      known.partial !== node.partial
    ) {
      this.sightings.push({ path, node, identity: identityOf(stats) });
    }
    this.#places.set(path, place);

    for (const name of names) this.#visit(childOf(path, name), tree.child(path, name), place, rejudge);
    const listed = new Set(names);
    for (const name of tree.namesIn(path)) {
      if (listed.has(name)) continue;
      if (partial) this.#forget(childOf(path, name));
      else this.#gone(childOf(path, name), tree.child(path, name), place);
    }
    return true;
  }

  #visit(path: string, known: TreeNode | undefined, place: Place, rejudge: boolean): void {
    const { root, coverage, holds, rejudged } = this.#setup;
    let stats: Stats | undefined;
    let version: Version | undefined;
    try {
      stats = statAt(root, path);
      version = versionUnlessFile(root, path, stats);
    } catch (error) {
      if (!systemCode(error)) throw error;
      return void this.#uncovered(path, known, undefined, "unreadable");
    }
    if (!stats) return void this.#gone(path, known, place);
    const isFolder = stats.isDirectory();
    if (path.endsWith(".git") && nameOf(path) === ".git")
      return void this.#uncovered(path, known, stats, "repository");
    if (coverage.isExcluded(path, isFolder)) return void this.#uncovered(path, known, stats, "excluded");

    // A file stays covered until a turn starts under other rules, so most files need no matching at all.
    const wasCovered = known !== undefined && known.version.kind !== "uncovered";
    const isJudged = rejudge || rejudged?.has(path);
    const stays = !isFolder && (this.#isNamed(path) || (wasCovered && (!isJudged || holds?.(path))));
    const ignored = stays ? undefined : coverage.ignoredAs(place.rules, path, isFolder, place.ignored);
    if (isFolder) return void this.#queue.push({ path, stats, outer: place, ignored });
    if (ignored) return void this.#uncovered(path, known, stats, ignored);
    if (version?.kind === "uncovered") return void this.#uncovered(path, known, stats, version.why);

    if (known?.version.kind === "folder") this.#forgetChildren(path);
    if (version) {
      if (!known || !sameVersion(known.version, version)) this.sightings.push({ path, node: { version } });
    } else if (known?.version.kind !== "file" || !isUnchanged(known.stamp, stats)) {
      const stamp: Stamp = [stats.size, stats.mtimeMs, stats.ctimeMs, stats.ino];
      const isIgnored =
        stays === true && coverage.ignoredAs(place.rules, path, false, place.ignored) !== undefined;
      const unread = { size: stats.size, stamp, mode: modeIn(stats), links: stats.nlink, isIgnored };
      this.sightings.push({
        path,
        node: undefined,
        unread,
        identity: this.#setup.tree.root && identityOf(stats),
      });
    }
  }

  /** The names in an ignored folder that are covered all the same. */
  #askedFor(folder: string, rules: IgnoreRules | undefined): string[] {
    const { tree, holds } = this.#setup;
    const staying = (parent: string): string[] =>
      tree.namesIn(parent).filter((name) => {
        const [path, kind] = [childOf(parent, name), tree.child(parent, name)?.version.kind];
        return kind === "folder" ? staying(path).length > 0 : kind !== "uncovered" && (holds?.(path) ?? true);
      });
    const tracked = rules?.repository.trackedIn(inRepository(rules, folder)) ?? [];
    return [...new Set([...staying(folder), ...tracked, ...(this.#named.get(folder) ?? [])])];
  }

  #isNamed(path: string): boolean {
    return this.#named.size > 0 && this.#named.get(parentOf(path))?.has(nameOf(path)) === true;
  }

  /** In a partial folder an absent path is remembered as absent, since there a missing node means unknown. */
  #gone(path: string, known: TreeNode | undefined, { partial }: Place): true {
    if (partial ? known?.version.kind === "absent" : !known) return true;
    this.sightings.push({ path, node: partial ? { version: ABSENT } : undefined });
    this.#forgetChildren(path);
    return true;
  }

  #uncovered(path: string, known: TreeNode | undefined, stats: Stats | undefined, why: Uncovered): true {
    const version: Version = { kind: "uncovered", why };
    const [size, mtime] = stats?.isDirectory() ? [0, 0] : [stats?.size ?? 0, stats?.mtimeMs ?? 0];
    const stamp: Stamp | undefined = stats && [size, mtime, stats.birthtimeMs, stats.ino];
    if (known && sameVersion(known.version, version) && String(known.stamp) === String(stamp)) return true;
    this.sightings.push({ path, node: { version, stamp } });
    this.#forgetChildren(path);
    return true;
  }

  #forget(path: string): void {
    this.sightings.push({ path, node: undefined });
    this.#forgetChildren(path);
  }

  #forgetChildren(folder: string): void {
    this.#places.delete(folder);
    for (const name of this.#setup.tree.namesIn(folder)) this.#forget(childOf(folder, name));
  }
}

function isUnchanged(stamp: Stamp | undefined, { size, mtimeMs, ctimeMs, ino }: Stats): boolean {
  return (
    stamp !== undefined &&
    stamp[0] === size &&
    stamp[1] === mtimeMs &&
    stamp[2] === ctimeMs &&
    stamp[3] === ino
  );
}

/** The same as the last two numbers of an uncovered path's stamp. */
export function identityOf({ birthtimeMs, ino }: Stats): string {
  return `${birthtimeMs},${ino}`;
}
