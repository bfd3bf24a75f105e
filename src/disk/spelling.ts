// The disks of macOS and Windows take `Button.tsx` and `button.tsx` for one name, and APFS also the two ways to write
// `é`. History keeps them apart, so there a path holds a file only if its folder lists the file under that very name.
import { grouped } from "../grouped.ts";
import { ancestorsOf, childOf, nameOf, parentOf } from "../history/path.ts";
import { folded, listFolder } from "./names.ts";
import { ifVisible } from "./read.ts";

/** Tells how the disk spells the paths of some writes. */
export class Spelling {
  readonly #root: string;
  /** The paths, and folders above one, that the writes also spell in another way. */
  readonly #twins = new Set<string>();

  constructor(root: string, paths: readonly string[]) {
    this.#root = root;
    const all = new Set(paths);
    for (const path of all) all.add(parentOf(path));
    for (const spellings of grouped(all, folded).values())
      if (spellings.length > 1) for (const path of spellings) this.#twins.add(path);
  }

  /**
   * The path of what the disk finds at `path`, if it is listed under another. That takes listings, so a name is only
   * looked up if the writes spell it in two ways, or if `isSurprise` says that nothing should be there.
   */
  otherThan(path: string, isSurprise = false): string | undefined {
    const doubtful = [path, ...ancestorsOf(path)].filter(
      (each) => (isSurprise && each === path) || this.#twins.has(each),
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
