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
}
