// A project's JSON may have comments. A pattern in the manifest would allow them in every other project too.

import { languages, workspace } from "vscode";
import { isProjectJson } from "./project.js";

/** Gives each JSON file of a rule project the language "JSON with Comments" when it is opened. */
export function allowComments() {
  /** @type {WeakSet<import("vscode").TextDocument>} */
  const seen = new WeakSet();
  /** @param {import("vscode").TextDocument} document */
  const visit = (document) => {
    // A change of language counts as an opening, and the user's own choice must stand.
    if (seen.has(document)) return;
    seen.add(document);
    if (document.languageId === "json" && document.uri.scheme === "file" && isProjectJson(document.uri.fsPath)) {
      void languages.setTextDocumentLanguage(document, "jsonc");
    }
  };
  workspace.textDocuments.forEach(visit);
  return workspace.onDidOpenTextDocument(visit);
}
