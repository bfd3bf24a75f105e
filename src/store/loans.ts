import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

// Worktrees of one repository hold mostly the same files, so their stores borrow bytes from one of them. Law: a
// lender hands over what a borrower still needs before it drops that.

export function lenderOf(folder: string): string | undefined {
  const file = join(folder, "lender");
  return existsSync(file) ? join(dirname(folder), readFileSync(file, "utf8")) : undefined;
}

export function setLender(folder: string, lender: string): void {
  writeFileSync(join(folder, "lender"), basename(lender), { flush: true });
}

export function borrowersOf(folder: string): string[] {
  return readdirSync(dirname(folder))
    .map((name) => join(dirname(folder), name))
    .filter((other) => lenderOf(other) === folder && hasStore(other));
}

export function hasStore(folder: string): boolean {
  return existsSync(join(folder, "store.db"));
}
