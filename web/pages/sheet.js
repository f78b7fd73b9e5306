import { h } from "../core/dom.js";
import { phrase } from "../core/phrases.js";
import { frameworkOf } from "../core/project.js";
import { redraw } from "../core/redraw.js";
import { amendAddress, href } from "../core/routes.js";
import { Session } from "../core/session.js";
import { kindName } from "../core/words.js";
import { checkbox, selectControl } from "../forms/controls.js";
import { undoButton } from "../parts/changes.js";
import { diagnosticList } from "../parts/diagnostics.js";
import { healthBar, healthInWords } from "../parts/health.js";
import { journalCard } from "../parts/journal.js";
import { button, empty, loadState, pageHead } from "../parts/page.js";
import { worldTabs } from "../parts/world-tabs.js";
import { openChoices } from "../sheet/choices.js";
import { frameView } from "../sheet/frame.js";
import { defaultLayout } from "../sheet/layouts.js";
import { buildCard, levelsInWords, levelUpButton } from "../sheet/levels.js";
import { restView } from "../sheet/rest.js";
import { saveScenarioButton } from "../sheet/save-scenario.js";
import { Why } from "../sheet/why.js";

/** @import { Page } from "../core/routes.js" */
/** @import { Context } from "../sheet/context.js" */

/**
 * @param {URLSearchParams} query
 * @returns {Page}
 */
export function sheetPage(query) {
  const why = new Why(query.get("world") ?? "");
  const session = new Session(query.get("world") ?? "", query.get("element"), afterChange);
  const search = { text: "" };
  /** A frame's id; the empty text for the default layout; or none, for the framework's own choice. */
  let chosenFrame = query.get("frame");
  let showsEmpty = false;

  function afterChange() {
    const shown = session.world.value?.sheet?.id ?? null;
    if (session.element === null || session.element === shown) return why.refresh();
    // An undo has taken away the element that its entry had made.
    session.element = shown;
    amendAddress({ element: shown });
    return why.close();
  }

  /** @param {Context} context */
  function frameOf({ framework: { frames } }) {
    if (chosenFrame === "") return undefined;
    return frames.find(({ id }) => id === chosenFrame) ?? frames.find((frame) => frame.default) ?? frames[0];
  }

  /** @param {Context} context */
  function viewOptions(context) {
    const frames = context.framework.frames.map(({ id }) => ({ id, name: kindName(id) }));
    return h(
      "div.view-options",
      {},
      frames.length > 0 &&
        selectControl(
          { id: "frame", label: phrase("Frame") },
          [...frames, { id: "", name: phrase("Everything") }],
          frameOf(context)?.id ?? "",
          (id) => {
            chosenFrame = id;
            amendAddress({ frame: id });
            redraw();
          },
        ),
      checkbox(phrase("Show what is empty"), showsEmpty, (checked) => {
        showsEmpty = checked;
        redraw();
      }),
    );
  }

  /** @param {Context} context */
  function sheetView(context) {
    const { world, sheet, framework } = context;
    const layout = frameOf(context)?.layout ?? defaultLayout(framework, sheet);
    return [
      pageHead(
        sheet.name,
        [[levelsInWords(context), framework.name].filter(Boolean).join(" · "), vitals(context)],
        levelUpButton(context),
        h("a.button", { href: href("edit", { world: world.name, element: sheet.id }) }, phrase("Edit")),
        undoButton(session, sheet.id),
        saveScenarioButton(session),
      ),
      diagnosticList(world.diagnostics),
      h(
        "div.with-rail",
        { class: session.world.failure && "is-stale", onKey: ({ key }) => key === "Escape" && why.close() },
        h(
          "div.stack.sheet",
          { tabindex: -1 },
          openChoices(context),
          frameView(context, layout),
          buildCard(context),
          restView(context, layout, search),
        ),
        h(
          "div.rail",
          {},
          why.view() ?? h("p.why-hint", {}, phrase("Click any number to see why it is what it is.")),
          journalCard(world),
          viewOptions(context),
        ),
      ),
    ];
  }

  return {
    title: () => session.world.value?.sheet?.name ?? session.name,
    refresh: () => Promise.all([session.world.load(), why.refresh()]),
    view() {
      const world = session.world.value;
      const sheet = world?.sheet;
      const framework = frameworkOf(sheet?.framework);
      return [
        world && worldTabs(world, sheet?.id ?? ""),
        loadState(session.world),
        world && !sheet && empty(phrase("This world has no element.")),
        world && sheet && framework && sheetView({ session, world, sheet, framework, why, showsEmpty }),
      ];
    },
  };
}

/** @param {Context} context */
function vitals({ world, sheet, framework, why }) {
  const combatant = world.combatants.find(({ element }) => element === sheet.id);
  const bar = combatant && healthBar(combatant);
  const field = framework.combat?.health;
  if (!bar || !field) return null;
  const text = healthInWords(combatant);
  return button([bar, text], why.opener({ element: sheet.id, field }, phrase("Health")), {
    class: "vitals",
    "aria-label": phrase("Health {health}", { health: text }),
  });
}
