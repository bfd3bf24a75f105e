import { tmpdir } from "node:os";
import { pathIn, resolved } from "../disk/paths.ts";
import { platform } from "../platform/index.ts";
import { adapters } from "./adapters.ts";

const NAMES = adapters.map(({ name }) => name).join("|");
const NOTES = "plans|projects|memory|memories|agent-memory|todos|tasks|tmp|session-state|sessions";

/** `~/.claude/plans/`, `~/.claude-work/projects/`, `~/.local/share/opencode/plans/`. */
const IN_ITS_FOLDER = new RegExp(`/\\.(config/|local/share/)?(${NAMES})([-_.][^/]*)?(/agent)?/(${NOTES})/`);
/** `/tmp/claude-501/`. */
const ITS_TEMPORARY_FOLDER = new RegExp(`^(${NAMES})(-\\d+)?/`);

/** Whether a file holds an agent's own plans or memory, or is temporary. Nobody wants those undone. */
export function isAgentsOwn(path: string): boolean {
  const temporary = [tmpdir(), ...platform.files.sharedTemporaryFolders].map((folder) =>
    pathIn(resolved(folder), path),
  );
  return (
    IN_ITS_FOLDER.test(path.replaceAll("\\", "/")) ||
    temporary.some((name) => name !== undefined && (!name.includes("/") || ITS_TEMPORARY_FOLDER.test(name)))
  );
}
