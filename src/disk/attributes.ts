import { platform } from "../platform/index.ts";
import type { NativePath } from "../platform/platform.ts";

type Pair = [from: NativePath, to: NativePath];

/** Passes on the extended attributes and ACLs of files that are being replaced, where the system allows. */
export class Attributes {
  #waiting: Pair[] = [];
  #copied: Promise<void> = Promise.resolve();

  /** It may also set the mode and bytes of `to`. Calls that are made together share one process. */
  copy(...pair: Pair): Promise<void> {
    if (this.#waiting.push(pair) === 1)
      this.#copied = Promise.resolve().then(() => platform.files.copyAttributes(this.#waiting.splice(0)));
    return this.#copied;
  }
}
