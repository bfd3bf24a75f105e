import type { Command } from "commander";
import type { Config } from "../../engine/settings/config.ts";
import { flattened, sourceOf } from "../../engine/settings/overrides.ts";
import { Fault } from "../../fault.ts";
import { Session } from "../session.ts";
import { paint, plain } from "../style.ts";

const WORKSPACE = ["--workspace", "for this workspace only"] as const;

/** What cmd and Windows PowerShell leave of `'["a","b"]'`. The shell's `[ -f a ]` is no list. */
const LIST_WITHOUT_QUOTES = /^'?\[(?! )([^"'[\]{}]+)\]'?$/;

export function config(program: Command): void {
  const parent = program
    .command("config")
    .description("show or change settings")
    .action(async (_, command: Command) => {
      const session = new Session(command);
      const answer = await session.call("config", {});
      session.answer(answer, () => configRows(answer));
    });
  parent
    .command("get")
    .description("print the value that is in force here")
    .argument("<key>")
    .action(async (key: string, _, command: Command) => {
      const session = new Session(command);
      const values = inForce(await session.call("config", {}));
      if (!values.has(key))
        throw new Fault("usage", `There is no setting "${key}".`, "`keepundo config` lists them.");
      session.answer({ key, value: values.get(key) }, () => [plain(JSON.stringify(values.get(key)))]);
    });
  parent
    .command("set")
    .description("change a setting; the value is JSON, or a plain word")
    .argument("<key>")
    .argument("<value>")
    .option(...WORKSPACE)
    .action((key: string, value: string, { workspace }: { workspace?: boolean }, command: Command) =>
      change(new Session(command), key, valueOf(value), workspace),
    );
  parent
    .command("unset")
    .description("return a setting to its default")
    .argument("<key>")
    .option(...WORKSPACE)
    .action((key: string, { workspace }: { workspace?: boolean }, command: Command) =>
      change(new Session(command), key, undefined, workspace),
    );
  parent
    .command("schema")
    .description("print the JSON Schema of the settings")
    .action(async () => {
      const { configSchema } = await import("../../engine/settings/settings.ts");
      process.stdout.write(`${JSON.stringify(configSchema(), null, 2)}\n`);
    });
}

async function change(
  session: Session,
  key: string,
  value: unknown,
  workspace: boolean | undefined,
): Promise<void> {
  const answer = await session.call("setConfig", { key, value, workspace });
  const now = inForce(answer).get(key);
  session.answer(answer, () => [
    plain(
      `Saved in ${answer.files.user}.${now === undefined ? "" : ` Here, ${key} is now ${JSON.stringify(now)}.`}`,
    ),
  ]);
}

function valueOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    const items = LIST_WITHOUT_QUOTES.exec(text)?.[1];
    return items?.split(",").map((item) => item.trim()) ?? text;
  }
}

function configRows(config: Config): string[] {
  const { overrides, files } = config;
  const row = ([key, value]: [string, unknown]): string => {
    const sources = overrides.filter((each) => each.key === key).map((each) => sourceOf(each, files.project));
    const from = `  ${value instanceof Object ? "with entries " : ""}from ${sources.join(" and ")}`;
    return plain(`${key} = ${JSON.stringify(value)}`) + (sources.length > 0 ? paint("dim", plain(from)) : "");
  };
  return [
    ...Array.from(inForce(config), row),
    paint("dim", plain(`Your settings: ${files.user}`)),
    paint("dim", plain(`This project's: ${files.project}`)),
  ];
}

/** `settings` has only the user's own approvals, since the project's are judged apart. */
function inForce({ settings, overrides }: Config): Map<string, unknown> {
  const values = new Map(flattened(settings));
  for (const { key, value, folder } of overrides) {
    if (folder !== undefined || !key.startsWith("approvals.")) continue;
    const own = values.get(key);
    values.set(
      key,
      Array.isArray(own)
        ? own.concat(value)
        : value instanceof Object
          ? Object.assign({}, own, value)
          : value,
    );
  }
  return values;
}
