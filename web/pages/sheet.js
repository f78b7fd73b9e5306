import { backend } from "../core/backend.js";
import { h } from "../core/dom.js";
import { phrase } from "../core/phrases.js";
import { frameworkOf } from "../core/project.js";
import { redraw } from "../core/redraw.js";
import { amendAddress, href } from "../core/routes.js";
import { Session } from "../core/session.js";
import { Vocabulary } from "../core/vocabulary.js";
import { kindName } from "../core/words.js";
import { checkbox, selectControl } from "../forms/controls.js";
import { diagnosticList } from "../parts/diagnostics.js";
import { durationList } from "../parts/durations.js";
import { healthBar, healthInWords } from "../parts/health.js";
import { journalCard } from "../parts/journal.js";
import { tell } from "../parts/notice.js";
import { button, card, loadState, pageHead } from "../parts/page.js";
import { worldTabs } from "../parts/world-tabs.js";
import { openChoices } from "../sheet/choices.js";
import { descriptionView } from "../sheet/descriptions.js";
import { frameView } from "../sheet/frame.js";
import { defaultLayout } from "../sheet/layouts.js";
import { buildCard, levelsInWords, levelUpButton } from "../sheet/levels.js";
import { pinButtons } from "../sheet/pins.js";
import { withoutEmpty } from "../sheet/pruning.js";
import { restView } from "../sheet/rest.js";
import { saveScenarioButton } from "../sheet/save-scenario.js";
import { Why } from "../sheet/why.js";
import { stepNow } from "../steps/changes.js";
import { compactButton } from "../steps/compact.js";
import { realDiceSwitch } from "../steps/dice-switch.js";
import { undoButtons } from "../steps/undo.js";

/** @import { Page } from "../core/routes.js" */
/** @import { Context } from "../sheet/context.js" */

/**
 * @param {URLSearchParams} query
 * @returns {Page}
 */
export function sheetPage(query) {
  const why = new Why(query.get("world") ?? "");
  const session = new Session(query.get("world") ?? "", query.get("element"), {
    onChange: afterChange,
    outlivesElement: true,
  });
  const search = { text: "" };
  /** A frame's id; the empty text for the default layout; or none, for the framework's own choice. */
  let chosenFrame = query.get("frame");
  let showsEmpty = false;

  /** An undo or a removal may have taken away the element that was on show. */
  function afterChange() {
    const world = session.world.value;
    const [before, shown] = [session.element, world?.sheet?.id ?? null];
    if (!world || before === shown) return why.refresh();
    session.element = shown;
    if (before === null) return;
    amendAddress({ element: shown });
    why.close();
  }

  async function refresh() {
    const before = session.world.value?.sheet;
    await session.world.load();
    const isGone = before && !session.world.value?.elements.some(({ id }) => id === before.id);
    if (isGone && session.element === before.id)
      tell(phrase("{name} is no longer in this world.", { name: before.name }));
    await afterChange();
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
      button(phrase("Remove from the world"), () => stepNow(session, { remove: context.sheet.id }), { class: "quiet" }),
    );
  }

  /** @param {Context} context */
  function sheetView(context) {
    const { world, sheet, framework } = context;
    const layout = withoutEmpty(context, frameOf(context)?.layout ?? defaultLayout(framework, sheet));
    const durations = durationList(world, sheet.id);
    const explanation = why.view(Vocabulary.ofWorld(world), (asked) => [
      descriptionView(context, asked.subject),
      pinButtons(context, asked),
    ]);
    return [
      pageHead(
        sheet.name,
        [[levelsInWords(context), framework.name].filter(Boolean).join(" · "), vitals(context)],
        realDiceSwitch(),
        levelUpButton(context),
        h("a.button", { href: href("edit", { world: world.name, element: sheet.id }) }, phrase("Edit")),
        backend.isForAuthors && saveScenarioButton(session),
        undoButtons(session, world),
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
          explanation ?? h("p.why-hint", {}, phrase("Click any number to see why it is what it is.")),
          durations && card(phrase("Running out"), durations),
          journalCard(world, compactButton(session)),
          viewOptions(context),
        ),
      ),
    ];
  }

  return {
    title: () => session.world.value?.sheet?.name ?? session.name,
    refresh,
    isBehind: () => session.isBehind(),
    view() {
      const world = session.world.value;
      const sheet = world?.sheet;
      const framework = frameworkOf(sheet?.framework);
      return [
        world && worldTabs(world, sheet?.id ?? ""),
        loadState(session.world),
        world && !sheet && pageHead(world.name, phrase("This world has no element."), undoButtons(session, world)),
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
