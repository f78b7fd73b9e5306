// The tracker knows combat roles and nothing else, so it serves any game.

import { h } from "../core/dom.js";
import { Failure } from "../core/failure.js";
import { phrase } from "../core/phrases.js";
import { frameworkOf } from "../core/project.js";
import { redraw } from "../core/redraw.js";
import { href } from "../core/routes.js";
import { Session } from "../core/session.js";
import { setTurn, turnAfter, turnOf } from "../core/turn.js";
import { show } from "../core/words.js";
import { changeNow, lastEntry, undoButton } from "../parts/changes.js";
import { diagnosticList } from "../parts/diagnostics.js";
import { healthBar, healthInWords } from "../parts/health.js";
import { journalCard } from "../parts/journal.js";
import { button, empty, loadState, pageHead } from "../parts/page.js";
import { worldTabs } from "../parts/world-tabs.js";

/** @import { Page } from "../core/routes.js" */
/** @import { Combatant, WorldAnswer } from "../types.js" */

/**
 * @param {URLSearchParams} query
 * @returns {Page}
 */
export function encounterPage(query) {
  const session = new Session(query.get("world") ?? "", null);
  /** @type {Map<string, string>} */
  const amounts = new Map();

  const start = () =>
    changeNow(session, async (version) => {
      const world = await session.change("combat", { deed: "start" }, version);
      setTurn(session.name, turnAfter(world.combatants, null));
      return phrase("The fight begins.");
    });

  /** @param {WorldAnswer} world */
  function nextTurn(world) {
    setTurn(session.name, turnAfter(world.combatants, turnOf(session.name)));
    redraw();
  }

  function end() {
    setTurn(session.name, null);
    redraw();
  }

  /**
   * @param {WorldAnswer} world
   * @param {Combatant} combatant
   */
  function deeds(world, { element, name }) {
    const roles = frameworkOf(world.elements.find(({ id }) => id === element)?.framework)?.combat;
    const amount = amounts.get(element) ?? "1";
    /** @param {string} deed */
    const act = (deed) =>
      changeNow(session, async (version) =>
        lastEntry(await session.change("combat", { deed, element, amount: wholeAmount(amount) }, version)),
      );
    /** @param {string} text */
    const onInput = (text) => {
      amounts.set(element, text);
      redraw();
    };
    return (
      (roles?.damage || roles?.heal) &&
      h(
        "form.deeds",
        { novalidate: true, onSubmit: () => act(roles.damage ? "damage" : "heal") },
        h("input", {
          type: "number",
          min: 0,
          "aria-label": phrase("Amount for {name}", { name }),
          value: amount,
          onInput,
        }),
        roles.damage && h("button", { "aria-label": phrase("Damage {name}", { name }) }, phrase("Damage")),
        roles.heal && button(phrase("Heal"), () => act("heal"), { "aria-label": phrase("Heal {name}", { name }) }),
      )
    );
  }

  /**
   * @param {WorldAnswer} world
   * @param {Combatant} combatant
   * @param {boolean} isActing
   */
  function combatantView(world, combatant, isActing) {
    const { element, name, initiative, defence, health, defeated } = combatant;
    /** @type {(label: string, value: number | null | undefined) => ReturnType<typeof h>} */
    const figure = (label, value) => h("p.figure", {}, h("strong", {}, show(value)), h("span.label", {}, label));
    return h(
      "li.combatant",
      { key: element, class: defeated && "is-defeated", "aria-label": name, "aria-current": isActing || null },
      figure(phrase("Initiative"), initiative),
      h(
        "div.combatant-body",
        {},
        h(
          "p.combatant-head",
          {},
          h("a", { href: href("sheet", { world: world.name, element }) }, name),
          isActing && h("span.tag.accent", {}, phrase("Acting")),
          defeated && h("span.tag.error", {}, phrase("Defeated")),
          health != null && h("span.health", {}, healthInWords(combatant)),
        ),
        healthBar(combatant),
      ),
      figure(phrase("Defence"), defence),
      deeds(world, combatant),
    );
  }

  /** @param {WorldAnswer} world */
  function tracker(world) {
    const turn = turnOf(session.name);
    const acting = world.combatants.find(({ element }) => element === turn?.element);
    const canFight = world.combatants.length > 0;
    return [
      worldTabs(world, null),
      pageHead(
        phrase("Encounter"),
        h(
          "span",
          { role: "status" },
          turn && acting
            ? phrase("Round {round}: {name}’s turn", { round: turn.round, name: acting.name })
            : phrase("No fight is running."),
        ),
        canFight &&
          button(acting ? phrase("Next turn") : phrase("Start fight"), acting ? () => nextTurn(world) : start, {
            class: "primary",
          }),
        acting && button(phrase("End fight"), end),
        undoButton(session, null),
      ),
      diagnosticList(world.diagnostics),
      h(
        "div.with-rail",
        { class: session.world.failure && "is-stale" },
        canFight
          ? h(
              "ol.combatants",
              { "aria-label": phrase("Order of initiative") },
              world.combatants.map((one) => combatantView(world, one, one === acting)),
            )
          : h("div.card", {}, empty(phrase("There are no combatants to show."))),
        h("div.rail", {}, journalCard(world)),
      ),
    ];
  }

  return {
    title: () => phrase("Encounter in {world}", { world: session.name }),
    refresh: () => session.world.load(),
    view: () => [loadState(session.world), session.world.value && tracker(session.world.value)],
  };
}

/**
 * Damage and healing come in whole numbers. Which of them are allowed is for the rules to say.
 * @param {string} typed
 */
function wholeAmount(typed) {
  const amount = Number(typed);
  if (typed.trim() === "") throw Failure.refusing("input.missing", phrase("Amount needs a value"));
  if (!Number.isInteger(amount))
    throw Failure.refusing("input.type", phrase("Amount must be a whole number, not {typed}", { typed }));
  if (!Number.isSafeInteger(amount)) throw Failure.refusing("input.range", phrase("Amount is too large"));
  return amount;
}
