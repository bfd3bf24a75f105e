import type { DiskView } from "../history/draft.ts";
import { childOf, nameOf, parentOf } from "../history/path.ts";
import { ABSENT, type Version } from "../history/version.ts";

/** Size, mtime, ctime and inode. Of a path that is not covered: its birth time in the place of ctime. */
export type Stamp = [size: number, mtime: number, ctime: number, inode: number];

/** What the last capture saw at one path. */
export interface Node {
  version: Version;
  /** While it is the same, so is the version. Missing when the file was too young for that to hold. */
  stamp?: Stamp;
  /** An ignored folder, of which only some paths are covered. Of the rest nothing is known. */
  partial?: true;
  /** A digest of the ignore rules under which a folder's files were last judged. */
  rules?: string;
}

const UNKNOWN: Version = { kind: "uncovered", why: "ignored" };

/** The workspace as it was last captured. Paths can be put in any order. */
export class Tree implements DiskView {
  readonly #folders = new Map<string, Map<string, Node>>();
  /** The sizes and ids of the sealed versions seen, by which a copy of a secret is known for one. */
  readonly sealed: { sizes: Set<number>; blobs: Set<string> } = { sizes: new Set(), blobs: new Set() };
  root: Node | undefined;
  files = 0;
  bytes = 0;

  get(path: string): Node | undefined {
    return path ? this.#folders.get(parentOf(path))?.get(nameOf(path)) : this.root;
  }

  childrenIn(folder: string): ReadonlyMap<string, Node> | undefined {
    return this.#folders.get(folder);
  }

  put(path: string, node: Node | undefined): void {
    if (!path) {
      this.root = node;
      return;
    }
    const [folder, name] = [parentOf(path), nameOf(path)];
    const children = this.#folders.get(folder) ?? new Map<string, Node>();
    this.#count(children.get(name), -1);
    this.#count(node, 1);
    if (node) children.set(name, node);
    else children.delete(name);
    if (children.size > 0) this.#folders.set(folder, children);
    else this.#folders.delete(folder);
  }

  versionAt(path: string): Version {
    const node = this.get(path);
    if (node || !path) return node?.version ?? UNKNOWN;
    const parent = parentOf(path);
    const above = this.versionAt(parent);
    return above.kind === "uncovered" ? above : this.get(parent)?.partial ? UNKNOWN : ABSENT;
  }

  childrenOf(folder: string): string[] {
    const known = [...(this.#folders.get(folder) ?? [])].filter(
      ([, { version }]) => version.kind !== "absent",
    );
    return known.map(([name]) => childOf(folder, name));
  }

  *entries(): Generator<[path: string, node: Node]> {
    for (const [folder, children] of this.#folders)
      for (const [name, node] of children) yield [childOf(folder, name), node];
  }

  #count(node: Node | undefined, sign: number): void {
    if (node?.version.kind !== "file") return;
    const { size, blob, sealed } = node.version;
    this.files += sign;
    this.bytes += sign * size;
    if (!sealed) return;
    this.sealed.sizes.add(size);
    this.sealed.blobs.add(blob);
  }
}
