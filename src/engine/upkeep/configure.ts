import { z } from "zod";
import { always, declareCall } from "../core/call.ts";
import * as field from "../views/fields.ts";
import { type Config, loadConfig, setConfig, soundConfig } from "../settings/config.ts";

export const config = declareCall({
  request: field.nothing,
  openTo: "page",
  isRepeatable: always,
  run: ({ places, root }): Config => soundConfig(places, root),
});

/** Any other setting names a program, or lets the project name one. A new section counts as such until it is listed here. */
const NAMES_NO_PROGRAM =
  /^(capture|review|chat|diagnostics|critic|retention|approvals|tryouts\.(seconds|megabytes|leaveOut))(\.|$)/;

export const changeConfig = declareCall({
  request: z.object({ key: field.name, value: z.unknown().optional(), workspace: z.boolean().optional() }),
  openTo: "page",
  isRepeatable: always,
  choosesPrograms: ({ key }) => !NAMES_NO_PROGRAM.test(key),
  run({ places, root }, { key, value, workspace }): Config {
    setConfig(places, key, value, workspace ? root : undefined);
    return loadConfig(places, root);
  },
});
