import type { Command } from "commander";
import type { Config } from "../../engine/settings/config.ts";
import { Fault } from "../../fault.ts";
import { Session } from "../session.ts";
import { paint, plain } from "../style.ts";

const WORKSPACE = ["--workspace", "for this workspace only"] as const;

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
      const values = new Map(flattened((await session.call("config", {})).settings));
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
  const now = new Map(flattened(answer.settings)).get(key);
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
    return text;
  }
}

function configRows({ settings, files }: Config): string[] {
  return [
    ...flattened(settings).map(([key, value]) => plain(`${key} = ${JSON.stringify(value)}`)),
    paint("dim", plain(`Your settings: ${files.user}`)),
    paint("dim", plain(`This project's: ${files.project}`)),
  ];
}

export function flattened(settings: Config["settings"]): [key: string, value: unknown][] {
  return Object.entries(settings).flatMap(([section, values]): [string, unknown][] =>
    typeof values === "object"
      ? Object.entries(values).map(([key, value]) => [`${section}.${key}`, value])
      : [[section, values]],
  );
}
