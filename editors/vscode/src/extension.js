// Keeps one language server running for the whole window.

import { commands, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { problemWith, resolveCommand } from "./command.js";
import { allowComments } from "./comments.js";
import { PATTERNS } from "./project.js";

const SETTING = "rulekeeper.path";

/** @type {LanguageClient | undefined} */
let client;
/** Starts and stops take turns, so that two quick changes of the setting leave one server. */
let turn = Promise.resolve();

/** @param {import("vscode").ExtensionContext} context */
export function activate(context) {
  const log = window.createOutputChannel("Rulekeeper", { log: true });
  const restart = () => {
    turn = turn
      .then(stop)
      .then(() => start(log))
      .catch((error) => log.error(error));
    return turn;
  };
  context.subscriptions.push(
    log,
    allowComments(),
    commands.registerCommand("rulekeeper.restart", restart),
    workspace.onDidGrantWorkspaceTrust(restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration(SETTING) && restart()),
  );
  return restart();
}

export function deactivate() {
  return turn.then(stop);
}

/** @param {import("vscode").LogOutputChannel} log */
async function start(log) {
  const setting = workspace.getConfiguration().get(SETTING, "");
  const command = resolveCommand(setting, workspace.workspaceFolders?.[0]?.uri.fsPath);
  const problem = await problemWith(command);
  if (problem) {
    void offerSetting(problem);
    return;
  }
  client = new LanguageClient(
    "rulekeeper",
    "Rulekeeper",
    { command, args: ["lsp"] },
    { documentSelector: PATTERNS.map((pattern) => ({ scheme: "file", pattern })), outputChannel: log },
  );
  await client.start();
}

async function stop() {
  const stopping = client;
  client = undefined;
  if (stopping?.isRunning()) await stopping.dispose();
}

/** @param {string} problem */
async function offerSetting(problem) {
  if (await window.showErrorMessage(problem, "Open the Setting")) {
    await commands.executeCommand("workbench.action.openSettings", SETTING);
  }
}
