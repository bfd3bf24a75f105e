import { UNSURE_WORDS } from "../api/plans.ts";
import { plural } from "../text.ts";
import { plain } from "./style.ts";

/** Which of the unsure files to undo too, or nothing if the user backs out. `hasRest`: the plan does something without them. */
export async function askAboutUnsure(files: string[], hasRest: boolean): Promise<string[] | undefined> {
  const { multiselect, select } = await import("@clack/prompts");
  const [only] = files.length === 1 ? files : [];
  const [subject, them] = only ? [plain(only), "it"] : [plural(files.length, "file"), "them"];
  const answer = await select({
    message: `${subject} may hold your own work. Undo ${them} too?`,
    options: [
      { value: "none", label: hasRest ? `No, leave ${them} and undo the rest` : `No, leave ${them}` },
      { value: "all", label: `Yes, undo ${them} too` },
      ...(only ? [] : [{ value: "some", label: UNSURE_WORDS.choose }]),
      { value: "cancel", label: "Cancel" },
    ],
  });
  if (answer === "none" || answer === "all") return answer === "all" ? files : [];
  if (answer !== "some") return undefined;
  const picked = await multiselect({
    message: UNSURE_WORDS.pick,
    options: files.map((path) => ({ value: path, label: plain(path) })),
    maxItems: 15,
    required: false,
  });
  return Array.isArray(picked) ? picked : undefined;
}
