import { Disposable, EventEmitter, ThemeColor, type Uri, window } from "vscode";
import type { Reviews } from "../reviews.ts";
import { brief, setContext } from "../words.ts";

/** Marks files with pending edits in the Explorer and on their tabs, and tells menus and keys which they are. */
export function markFiles(reviews: Reviews): Disposable {
  const changed = new EventEmitter<Uri[]>();
  let marked: Uri[] = [];
  return Disposable.from(
    window.registerFileDecorationProvider({
      onDidChangeFileDecorations: changed.event,
      provideFileDecoration(uri) {
        const names = reviews.at(uri).map(({ thread }) => brief(thread.name, 40));
        if (names.length === 0) return undefined;
        const tooltip = `Pending edits by ${names.join(", ")}`;
        return { badge: "◆", tooltip, color: new ThemeColor("keepundo.pending"), propagate: true };
      },
    }),
    reviews.onDidChange(() => {
      const { uris } = reviews;
      changed.fire([...marked, ...uris]);
      marked = uris;
      // `resourcePath` is the one or the other, by the scheme under which the window knows the file.
      setContext(
        "files",
        Object.fromEntries(
          uris.flatMap(({ path, fsPath }) => [
            [path, true],
            [fsPath, true],
          ]),
        ),
      );
      setContext("waiting", uris.length > 0);
    }),
  );
}
