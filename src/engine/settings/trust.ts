import { homedir } from "node:os";
import { parse, resolve } from "node:path";
import { resolved } from "../../disk/paths.ts";
import { Fault } from "../../fault.ts";
import type { Places } from "../../places.ts";
import { folderNamed, setConfig } from "./config.ts";
import { parseConfig, readConfigText } from "./jsonc.ts";
import { userConfig } from "./settings.ts";

/** Trust is in the user's config alone, and is for one workspace: a stranger's project may be cloned into any folder. */
export function setTrust(places: Places, root: string, trusted: boolean): void {
  if (trusted && [resolved(homedir()), parse(resolve(root)).root].includes(root))
    throw new Fault("usage", `${root} is not a project.`, "Run `keepundo trust` in the project's folder.");
  const all = parseConfig(places.config, readConfigText(places.config), userConfig).trustedWorkspaces ?? [];
  const others = all.filter((each) => folderNamed(each) !== root);
  const wasTrusted = others.length < all.length;
  if (trusted === wasTrusted) return;
  const list = trusted ? [...others, root] : others;
  setConfig(places, "trustedWorkspaces", list.length > 0 ? list : undefined, undefined);
}
