import { Fault } from "../fault.ts";
import type { Places } from "../places.ts";
import { hasStore } from "./loans.ts";
import { registration, storeFolder } from "./registry.ts";
import type { Secrets } from "./secrets.ts";
import { Store } from "./store.ts";

/** A workspace's secrets, for a caller that must not wait for its lock. Nothing if it has no store that can be read. */
export function storedSecrets({ data, key }: Places, root: string): Secrets | undefined {
  const folder = storeFolder(data, root);
  if (!registration(data, root) || !hasStore(folder)) return undefined;
  let store: Store | undefined;
  try {
    store = new Store(folder, key);
    return store.blobs.secrets;
  } catch (error) {
    if (error instanceof Fault) return undefined;
    throw error;
  } finally {
    store?.close();
  }
}
