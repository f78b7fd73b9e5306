import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { phrase } from "../core/phrases.js";
import { frameworkOf, isBroken } from "../core/project.js";
import { redraw } from "../core/redraw.js";
import { Remote } from "../core/remote.js";
import { go, href } from "../core/routes.js";
import { Session } from "../core/session.js";
import { fileName } from "../core/words.js";
import { selectControl, textControl } from "../forms/controls.js";
import { ElementForm } from "../forms/element-form.js";
import { frameworkPicker } from "../parts/framework-picker.js";
import { card, empty, loadState, pageHead } from "../parts/page.js";

/** @import { Page } from "../core/routes.js" */

/**
 * @param {URLSearchParams} query
 * @returns {Page}
 */
export function createPage(query) {
  const [id, world, back] = [query.get("framework"), query.get("world"), query.get("back")];
  if (id !== null) return formPage(id, world ?? "", back === "encounter");
  return {
    title: () => phrase("Create"),
    refresh() {},
    view: () =>
      h(
        "div.narrow",
        {},
        pageHead(phrase("Create"), world && phrase("In the world {world}", { world })),
        card(phrase("Frameworks"), frameworkPicker(world, back)),
      ),
  };
}

/**
 * @param {string} id
 * @param {string} into A saved world's name, or nothing for a new one.
 * @param {boolean} isForFight Whether the form was opened from the fight page, and returns there.
 * @returns {Page}
 */
function formPage(id, into, isForFight) {
  const worlds = new Remote(api.worlds);
  /** The rolls that no element has used yet. The server keeps them, so they are there again after a reload. */
  const kept = new Remote(() => api.keptRolls(id));
  const draft = () => kept.value?.kept;
  /** @type {string | null} */
  let typedName = null;

  const framework = () => frameworkOf(id);
  const title = () => phrase("New {framework}", { framework: framework()?.name ?? id });
  const inputs = () => form.answers.values(framework()?.inputs ?? []);
  const request = () => ({ framework: id, inputs: inputs(), draft: draft()?.draft });

  /** @type {ElementForm} */
  const form = new ElementForm({
    framework,
    check: () => api.check(request()),
    attempts: (pool) =>
      draft()
        ?.log.filter((attempt) => attempt.pool === pool)
        .map((attempt) => attempt.rolls) ?? [],
    async roll(pool) {
      // Another tab may have rolled, and its attempts belong in the same log.
      await kept.load();
      kept.accept({ kept: await api.roll({ framework: id, pool, draft: draft()?.draft }) });
    },
    async save() {
      const body = request();
      // Adding an element rests on nothing that the world holds, so its latest version will do.
      const { version } = into ? await api.world(into) : { version: null };
      const world = into
        ? await new Session(into, null).change("elements", body, version)
        : await api.change(typedName?.trim() || suggestedName(), "elements", { ...body, version });
      if (isForFight) go("encounter", { world: world.name });
      else go("sheet", { world: world.name, element: world.sheet?.id });
    },
  });

  /** The element's own name, numbered if a world has that already. */
  function suggestedName() {
    const stem = fileName(String(inputs().name ?? "")) || fileName(phrase("World"));
    const taken = new Set(worlds.value?.worlds.map(({ name }) => name.toLowerCase()));
    let name = stem;
    for (let number = 2; taken.has(name.toLowerCase()); number += 1) name = `${stem} ${number}`;
    return name;
  }

  function destination() {
    const saved = worlds.value?.worlds.map(({ name }) => ({ id: name, name })) ?? [];
    return card(
      phrase("World"),
      h(
        "div.controls",
        {},
        selectControl(
          { id: "into", label: phrase("Save in"), hint: phrase("Elements of one world can act on each other.") },
          [{ id: "", name: phrase("A new world") }, ...saved],
          into,
          (name) => {
            into = name;
            redraw();
          },
        ),
        !into &&
          textControl(
            { id: "world-name", label: phrase("World’s name"), hint: phrase("Letters, digits, spaces, - and _") },
            typedName ?? "",
            (name) => {
              typedName = name;
            },
            { placeholder: suggestedName(), maxlength: 64 },
          ),
      ),
    );
  }

  return {
    title,
    async refresh() {
      void worlds.load();
      if (!framework()) return;
      form.startPools(({ inputs: pooled }) => !pooled.every((input) => form.answers.isTouched(input)));
      await kept.load();
      form.takeUpRolls();
      await form.recheck();
    },
    view: () =>
      h(
        "div.narrow",
        {},
        pageHead(title(), framework()?.description),
        kept.failure && loadState(kept),
        framework()
          ? form.view(
              phrase("Create"),
              into ? href(isForFight ? "encounter" : "sheet", { world: into }) : href(""),
              destination(),
            )
          : !isBroken() && empty(phrase("The project has no such framework.")),
      ),
  };
}
