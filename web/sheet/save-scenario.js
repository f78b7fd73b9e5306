import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { Failure } from "../core/failure.js";
import { phrase, phraseView } from "../core/phrases.js";
import { project } from "../core/project.js";
import { href } from "../core/routes.js";
import { textControl } from "../forms/controls.js";
import { changeAfterAsking } from "../steps/changes.js";
import { sourceLink } from "../parts/diagnostics.js";
import { button } from "../parts/page.js";

/** @import { Session } from "../core/session.js" */

/** @param {Session} session */
export function saveScenarioButton(session) {
  return button(phrase("Save as scenario"), () => ask(session), { "aria-haspopup": "dialog" });
}

/** @param {Session} session */
function ask(session) {
  let id = session.name.toLowerCase().replaceAll(" ", "-");
  const body = () => [
    h("p.note", {}, phrase("The scenario plays this world’s whole history again and expects the same results.")),
    textControl(
      { id: "scenario-id", label: phrase("Scenario id"), hint: phrase("Letters, digits, spaces, - and _") },
      id,
      (text) => (id = text),
      { maxlength: 64 },
    ),
  ];
  changeAfterAsking(session, { title: phrase("Save as scenario"), confirm: phrase("Save"), body }, async (version) => {
    if (id.trim() === "") throw Failure.refusing("input.missing", phrase("The scenario needs an id."));
    const { file } = await session.guarded(version, () => api.saveScenario(session.name, { version, id: id.trim() }));
    // The link needs a project that has the new file.
    await project.load();
    return h(
      "p",
      {},
      phraseView("Saved {file}.", { file: sourceLink({ file }) }),
      " ",
      h("a", { href: href("scenarios", { filter: file }) }, phrase("Run it")),
    );
  });
}
