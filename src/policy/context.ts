/** Where an agent acts, and all that the policy may learn from the disk. Every path is absolute. */
export interface Context {
  cwd: string;
  workspace: string;
  home: string;
  /** keepundo's config, store and installed hooks: files or folders. */
  ownPaths: readonly string[];
  isSecret(path: string): boolean;
  /** The path with its symlinks followed as far as it exists. It never throws. */
  resolve(path: string): string;
  /** The names in a folder, or `undefined` if it is no folder that can be read. */
  list(folder: string): readonly string[] | undefined;
  /** The same for a walk: empty if it cannot be read. A link is no folder. */
  entries(folder: string): readonly { name: string; isFolder: boolean }[];
  /** Whether git's ignore files leave it out. */
  isIgnored(path: string, isFolder: boolean): boolean;
}
