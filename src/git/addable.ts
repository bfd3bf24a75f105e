import { encodeName } from "../disk/names.ts";
import { statAt } from "../disk/read.ts";
import { ancestorsOf, childOf } from "../history/path.ts";
import { fieldsOf, type GitEntries, MODES } from "./entries.ts";
import { gitFault, type GitPlace, tryGit } from "./run.ts";

/**
 * Those of `paths` that keepundo never adds to git, each with its reason. `place.cwd` is the repository's top.
 * Only what is in `committed` counts as tracked, since an agent can force any file into the index.
 */
export async function unaddable(
  place: GitPlace,
  paths: string[],
  committed: GitEntries,
  isSealed: (path: string) => boolean,
): Promise<Map<string, string>> {
  const reasons = new Map<string, string>();
  const folders = new Set(paths.flatMap(ancestorsOf));
  const links = new Set([...folders].filter((folder) => statAt(place.cwd, folder)?.isSymbolicLink()));
  const repositories = new Set(
    [...folders].filter(
      (folder) =>
        committed.get(folder)?.mode === MODES.submodule ||
        (!links.has(folder) && statAt(place.cwd, childOf(folder, ".git"))),
    ),
  );
  const asked = new Map<string, string>();
  for (const path of paths) {
    const nested = ancestorsOf(path).find((folder) => repositories.has(folder));
    const entry = committed.get(path);
    if (entry?.mode === MODES.submodule) reasons.set(path, "a submodule");
    else if (entry) continue;
    else if (nested) reasons.set(path, `it belongs to the repository in ${nested}`);
    else if (isSealed(path)) reasons.set(path, "a sealed file that git does not track");
    // Git will not look beyond a link, so the link answers for what was once a folder.
    else asked.set(path, ancestorsOf(path).findLast((folder) => links.has(folder)) ?? path);
  }
  const ignored = await ignoredAmong(place, new Set(asked.values()));
  for (const [path, name] of asked) if (ignored.has(name)) reasons.set(path, "ignored by git");
  return reasons;
}

async function ignoredAmong(place: GitPlace, paths: Set<string>): Promise<Set<string>> {
  if (paths.size === 0) return paths;
  // After `./`, a colon is part of a name and not an instruction to git.
  const input = Buffer.concat(Array.from(paths, (path) => encodeName(`./${path}\0`)));
  const result = await tryGit(place, ["check-ignore", "--no-index", "-z", "--stdin"], { input });
  if (result.code > 1) throw gitFault("git check-ignore failed", result);
  return new Set(fieldsOf(result.stdout).map((path) => path.slice("./".length)));
}
