import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { asFailure } from "../core/failure.js";
import { phrase } from "../core/phrases.js";
import { frameworkOf } from "../core/project.js";
import { go, href } from "../core/routes.js";
import { Session } from "../core/session.js";
import { Vocabulary } from "../core/vocabulary.js";
import { ElementForm } from "../forms/element-form.js";
import { warningList } from "../parts/diagnostics.js";
import { tellOnNextPage } from "../parts/notice.js";
import { loadState, pageHead } from "../parts/page.js";

/** @import { Page } from "../core/routes.js" */

/**
 * @param {URLSearchParams} query
 * @returns {Page}
 */
export function editPage(query) {
  const session = new Session(query.get("world") ?? "", query.get("element"));
  /** @type {string | null} The version that the form's inputs come from. */
  let seen = null;

  const sheet = () => session.world.value?.sheet;
  const framework = () => frameworkOf(sheet()?.framework);
  const title = () => phrase("Edit {name}", { name: sheet()?.name ?? "" });
  const address = () => ({ world: session.name, element: sheet()?.id });

  /** @type {ElementForm} */
  const form = new ElementForm({
    framework,
    async check() {
      const inputs = framework()?.inputs ?? [];
      const blanked = form.answers.blanked(inputs);
      const filled = inputs.filter((input) => !blanked.includes(input));
      // Only what is to be saved is checked, since giving an input anew can cause a warning.
      const check = await api.check({ ...address(), inputs: form.answers.changes(filled) });
      for (const { key, label } of blanked) {
        check.problems.push({ key, code: "input.missing", message: phrase("{label} needs a value", { label }) });
      }
      return check;
    },
    attempts: (pool) => [sheet()?.rolls[pool] ?? []].filter((rolls) => rolls.length > 0),
    roll: null,
    async save() {
      const edit = form.answers.changes(framework()?.inputs ?? []);
      try {
        if (Object.keys(edit).length > 0) {
          const { warnings } = await session.change("steps", { step: { element: sheet()?.id, edit } }, seen);
          tellOnNextPage(warningList(warnings, new Vocabulary(framework())));
        }
      } catch (error) {
        if (asFailure(error).status === 409) takeInputs();
        throw error;
      }
      go("sheet", address());
    },
  });

  /** What has been typed stays, and all else follows the saved element. */
  function takeInputs() {
    seen = session.version;
    form.answers.given = sheet()?.inputs ?? {};
  }

  return {
    title,
    async refresh() {
      await session.world.load();
      if (!framework()) return;
      if (seen === null) takeInputs();
      await form.recheck();
    },
    view: () =>
      h(
        "div.narrow",
        {},
        pageHead(title(), phrase("The rules check every input again. What actions have written stays.")),
        loadState(session.world),
        seen !== null && form.view(phrase("Save"), href("sheet", address())),
      ),
  };
}
