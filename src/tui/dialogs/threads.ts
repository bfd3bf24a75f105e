// The lists of threads, of their turns, and of what the user has done.
import { turnAsOne } from "../../engine/views/parts.ts";
import { PENDING, turnScope } from "../../api/review/scope.ts";
import { LEFT_SOME, STANDINGS, VERBS } from "../../api/words.ts";
import type { ActionRequest } from "../../engine/views/action-requests.ts";
import { ALL_THREADS } from "../../history/ids.ts";
import { ago, plural, startOf } from "../../text.ts";
import type { App, Subject } from "../app.ts";
import { lineCounts } from "../review/marks.ts";
import { Picker, type PickerItem } from "../screen/picker.ts";
import { spaced, span } from "../screen/spans.ts";
import { resultMark } from "../tryouts/rows.ts";
import { openCommit } from "./commit.ts";

const MAX_TURNS = 1000;

export function pickThread({ shell, surroundings, review }: App, subject: Subject): void {
  const { threads } = surroundings;
  const items = threads.map(({ id, name, prompt, pending, running }): PickerItem => ({
    text: `${name}: ${startOf(prompt, 200)}`,
    aside: spaced(
      running && span("working…", "yellow"),
      pending.files > 0 && span(`${plural(pending.files, "file")} pending`),
    ),
    run: () => review({ thread: id, scope: PENDING }),
  }));
  const all = { text: "All threads", run: () => review({ thread: ALL_THREADS, scope: PENDING }) };
  const first = threads.findIndex(({ id }) => id === subject.thread) + 1;
  shell.open(new Picker(shell, { title: "Threads", verb: "review", items: [all, ...items], first }));
}

export async function pickTurn(app: App, subject: Subject): Promise<void> {
  const { shell, workspace, surroundings, log } = app;
  const { turns } = await workspace.call("log", { thread: subject.thread, limit: MAX_TURNS });
  const act = (request: ActionRequest) => (): void => void log.act(workspace.folder, request, { ask: true });
  const items = turns
    .map(turnAsOne)
    .toReversed()
    .map(({ thread: { id: thread, name }, number: turn, ...about }): PickerItem => {
      const { prompt, standing, files, endedAt, tryout } = about;
      const what = surroundings.thread(thread)?.agent ? "both" : "files";
      return {
        text: `${startOf(name, 24)}, turn ${turn}: ${startOf(prompt, 200)}`,
        aside: spaced(
          endedAt === undefined && span("working…", "yellow"),
          standing && standing !== "pending" && span(STANDINGS[standing]),
          resultMark(tryout),
          span(plural(files.length, "file"), "dim"),
          lineCounts(about),
        ),
        run: () => app.review({ thread, scope: turnScope(turn) }),
        commands: [
          { keys: ["u"], hint: "undo only this", run: act({ verb: "undo", thread, turn }) },
          { keys: ["r"], hint: "rewind to before", run: act({ verb: "rewind", thread, turn, what }) },
          { keys: ["S"], hint: "commit", run: () => openCommit(app, { thread, turn }) },
        ],
      };
    });
  const first = turns.toReversed().findIndex(({ number }) => number === subject.scope.turn);
  shell.open(new Picker(shell, { title: "Turns, the latest first", verb: "show", items, first }));
}

export async function pickAction({ shell, workspace, log }: App, { thread }: Subject): Promise<void> {
  const actions = await workspace.call("actions", { thread: thread === ALL_THREADS ? undefined : thread });
  const items = actions
    .toSorted((a, b) => b.id - a.id)
    .map(({ id, at, verb, subject, partial, takenBack }): PickerItem => ({
      text: `${VERBS[verb].did} ${subject}${partial ? ` (${LEFT_SOME})` : ""}`,
      aside: spaced(takenBack && span("Taken back"), span(ago(at), "dim")),
      run: () => void log.takeBack(workspace.folder, id, { ask: true }),
    }));
  shell.open(new Picker(shell, { title: "History, the latest first", verb: "take back", items }));
}
