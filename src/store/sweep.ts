import { borrowersOf } from "./loans.ts";
import { Store } from "./store.ts";

/** Removes the blobs that nothing in the store names any more. */
export function sweep(store: Store, keyFile: string): void {
  const needed = store.namedBlobs();
  const borrowers: Store[] = [];
  try {
    for (const folder of borrowersOf(store.folder)) borrowers.push(new Store(folder, keyFile));
    for (const borrower of borrowers)
      borrower.durably(() => borrower.blobs.own(borrower.blobs.borrowed().filter((id) => !needed.has(id))));

    // While their write locks are held, borrowers take no new loans.
    const held = (waiting: Store[]): void => {
      const [borrower, ...rest] = waiting;
      if (!borrower) return store.transaction(() => store.blobs.keepOnly(needed));
      borrower.transaction(() => {
        for (const id of borrower.blobs.borrowed()) needed.add(id);
        held(rest);
      });
    };
    held(borrowers);
  } finally {
    for (const borrower of borrowers) borrower.close();
  }
}
