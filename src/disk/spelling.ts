// The disks of macOS and Windows take `Button.tsx` and `button.tsx` for one name, and APFS also the two ways to write
// `é`. History keeps them apart, so there a path holds a file only if its folder lists the file under that very name.
import { ancestorsOf, childOf, nameOf, parentOf } from "../history/path.ts";
import { folded, listFolder } from "./names.ts";
import { ifVisible } from "./read.ts";

/** Tells how the disk spells the paths of some writes. */
export class Spelling {
  readonly #root: string;
  /** The spellings that the writes give to each path and to each folder above one. */
  readonly #planned = new Map<string, Set<string>>();

  constructor(root: string, paths: readonly string[]) {
    this.#root = root;
    for (const path of paths.flatMap((each) => [each, ...ancestorsOf(each)]))
      this.#planned.set(folded(path), (this.#planned.get(folded(path)) ?? new Set<string>()).add(path));
  }

  /**
   * The path of what the disk finds at `path`, if it is listed under another. That takes listings, so a name is only
   * looked up if the writes spell it in two ways, or if `isSurprise` says that nothing should be there.
   */
  otherThan(path: string, isSurprise = false): string | undefined {
    const doubtful = [path, ...ancestorsOf(path)].filter(
      (each) => (isSurprise && each === path) || (this.#planned.get(folded(each))?.size ?? 0) > 1,
    );
    for (const each of doubtful) {
      const listed = listedIn(this.#root, parentOf(each), nameOf(each));
      if (listed !== each) return listed + path.slice(each.length);
    }
    return undefined;
  }
}

/** A path with each of its names as its folder lists it. */
export function asListed(root: string, path: string): string {
  return path.split("/").reduce((folder, name) => listedIn(root, folder, name), "");
}

function listedIn(root: string, folder: string, name: string): string {
  const names = ifVisible(() => listFolder(root, folder)) ?? [];
  const other = names.includes(name) ? undefined : names.find((one) => folded(one) === folded(name));
  return childOf(folder, other ?? name);
}
