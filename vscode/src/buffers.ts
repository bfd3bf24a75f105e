import { setTimeout as sleep } from "node:timers/promises";
import { Disposable, type TextDocument, window, workspace } from "vscode";
import { declareUnsaved } from "../../src/engine/editors/unsaved.ts";
import { Fault } from "../../src/fault.ts";
import { MAX_TEXT_BYTES } from "../../src/ledger/text.ts";
import { places } from "../../src/places.ts";
import { rootsOf } from "./folders.ts";
import { faultWords, type Link } from "./link.ts";
import type { Reviews } from "./reviews.ts";
import { uriOfTab } from "./tabs.ts";
import { tellFault } from "./words.ts";

/** VS Code stops telling a listener of saves if it takes 1.5 s. */
const SAVE_PATIENCE = 750;

/** Keeps the list of this window's unsaved files. That runs nothing, so it needs neither the daemon nor trust. */
export function watchUnsaved(): Disposable {
  let declared = "";
  const declare = (files: string[]): void => {
    if (files.join("\0") === declared) return;
    declared = files.join("\0");
    try {
      declareUnsaved(places(), files);
    } catch (error) {
      tellFault(new Fault("failed", "keepundo cannot protect your unsaved changes.", faultWords(error)));
    }
  };
  const look = (): void => declare(unsavedPaths());
  look();
  return Disposable.from(
    // Tabs stand for editors of every kind, and for those that were restored and have not been shown yet.
    window.tabGroups.onDidChangeTabs(look),
    workspace.onDidChangeTextDocument(look),
    workspace.onDidOpenTextDocument(look),
    workspace.onDidSaveTextDocument(look),
    workspace.onDidCloseTextDocument(look),
    { dispose: () => declare([]) },
  );
}

/** Tells every workspace that holds a file of its save. */
export function watchSaves(link: Link, reviews: Reviews): Disposable {
  let told: Promise<unknown> = Promise.resolve();
  const announce = (document: TextDocument, method: "beginSave" | "endSave"): Promise<unknown> => {
    const { uri, isDirty } = document;
    const roots = uri.scheme === "file" ? rootsOf(reviews.roots, uri) : [];
    const text = roots.length > 0 ? document.getText() : "";
    if (roots.length === 0 || text.length > MAX_TEXT_BYTES) return Promise.resolve();
    const request = { path: uri.fsPath, text: method === "endSave" || isDirty ? text : undefined };
    // A save never fails for keepundo's sake. What stops a capture is shown in the side view.
    const tellAll = (): Promise<unknown> =>
      Promise.allSettled(roots.map(async (root) => link.client.call({ root }, method, request)));
    return (told = told.then(tellAll));
  };
  return Disposable.from(
    workspace.onWillSaveTextDocument((event) =>
      event.waitUntil(Promise.race([announce(event.document, "beginSave"), sleep(SAVE_PATIENCE)])),
    ),
    workspace.onDidSaveTextDocument((document) => void announce(document, "endSave")),
  );
}

function unsavedPaths(): string[] {
  const tabs = window.tabGroups.all.flatMap((group) => group.tabs).filter(({ isDirty }) => isDirty);
  const documents = workspace.textDocuments.filter(({ isDirty }) => isDirty).map(({ uri }) => uri);
  const uris = [...documents, ...tabs.flatMap((tab) => uriOfTab(tab) ?? [])];
  return [...new Set(uris.filter(({ scheme }) => scheme === "file").map(({ fsPath }) => fsPath))];
}
