// Finds the `rulekeeper` command, and says what is wrong if it cannot serve.

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";

/**
 * No shell stands between the setting and the process, so `~` and relative paths are worked out here.
 * @param {string} setting
 * @param {string | undefined} folder The first folder of the workspace.
 */
export function resolveCommand(setting, folder) {
  const command = setting.trim() || "rulekeeper";
  if (/^~[/\\]/.test(command)) return join(homedir(), command.slice(2));
  return basename(command) === command ? command : resolve(folder ?? "", command);
}

/**
 * Tries the command first, because the client would report a missing one only as a broken connection.
 * @param {string} command
 * @returns {Promise<string | undefined>} A message for the user, or nothing if all is well.
 */
export function problemWith(command) {
  return new Promise((settle) => {
    execFile(command, ["lsp", "--help"], { timeout: 30_000 }, (error) => {
      const advice = 'or give its path in the setting "rulekeeper.path".';
      if (!error) settle(undefined);
      else if (error.code === "ENOENT") settle(`The command "${command}" was not found. Install Rulekeeper, ${advice}`);
      else if (typeof error.code === "number")
        settle(`"${command}" has no language server. Install a newer Rulekeeper, ${advice}`);
      else settle(`"${command}" could not be run (${error.code ?? error.signal}). Install Rulekeeper anew, ${advice}`);
    });
  });
}
