import { h } from "../core/dom.js";
import { phrase } from "../core/phrases.js";
import { frameworks } from "../core/project.js";
import { href } from "../core/routes.js";
import { kindName } from "../core/words.js";
import { empty } from "./page.js";

/** @import { FrameworkView } from "../types.js" */

/** @param {FrameworkView} framework */
const isCharacter = (framework) => framework.elementType === "character";

/**
 * What has no actions is mostly content, such as a class or a spell, which is picked and seldom created.
 * @param {FrameworkView} framework
 */
const isPlayed = (framework) => isCharacter(framework) || framework.actions.length > 0;

/** @param {FrameworkView} framework */
function actionCount({ actions }) {
  return actions.length === 1 ? phrase("1 action") : phrase("{count} actions", { count: actions.length });
}

/**
 * @param {string | null} world The one to create in, or none for a new one.
 * @param {string | null} [back] The page that the form returns to, if not the new element's sheet.
 */
export function frameworkPicker(world, back = null) {
  const all = [...frameworks()].sort((a, b) => Number(isCharacter(b)) - Number(isCharacter(a)));
  if (all.length === 0) return empty(phrase("There is no framework to create from."));
  const played = all.some(isPlayed) ? all.filter(isPlayed) : all;
  const others = all.filter((framework) => !played.includes(framework));
  /** @param {FrameworkView} framework */
  const address = ({ id }) => href("new", { framework: id, world, back });
  return [
    h(
      "div.offers",
      {},
      played.map((framework) =>
        h(
          "a.offer",
          { href: address(framework) },
          h("strong", {}, framework.name),
          h("span.note", {}, framework.description ?? `${kindName(framework.elementType)} · ${actionCount(framework)}`),
        ),
      ),
    ),
    others.length > 0 &&
      h(
        "details.more",
        {},
        h(
          "summary",
          {},
          others.length === 1
            ? phrase("1 other framework")
            : phrase("{count} other frameworks", { count: others.length }),
        ),
        h(
          "div.chips",
          {},
          others.map((framework) => h("a.chip", { href: address(framework) }, framework.name)),
        ),
      ),
  ];
}
