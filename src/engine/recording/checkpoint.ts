import { z } from "zod";
import { Fault } from "../../fault.ts";
import { isTurnNumber } from "../../history/lookup.ts";
import { declareCall } from "../core/call.ts";
import * as field from "../views/fields.ts";
import { capture } from "./capture.ts";

/** Names the workspace as it is now. A name is never moved to another moment, since that would lose the first. */
export const checkpoint = declareCall({
  request: z.object({ name: field.name.optional() }),
  openTo: "programs",
  givesName: true,
  async run(core, request): Promise<{ name: string; files: number }> {
    const taken = new Set(core.history.checkpoints.map(({ name }) => name));
    let { name } = request;
    for (let number = taken.size + 1; name === undefined; number++)
      if (!taken.has(`checkpoint-${number}`)) name = `checkpoint-${number}`;
    if (taken.has(name))
      throw new Fault("usage", `There is already a checkpoint "${name}".`, "Pick another name.");
    if (isTurnNumber(name))
      throw new Fault(
        "usage",
        `"${name}" means the moment before turn ${name}.`,
        "Put a letter in the name.",
      );
    await capture(core, { basis: "disk", chosen: true });
    core.commit({ entries: [{ kind: "checkpoint", name }], durable: true });
    return { name, files: core.tree.files };
  },
});
