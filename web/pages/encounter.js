// The fight page knows combat roles and actions and nothing else, so it serves any game.

import { h } from "../core/dom.js";
import { focusOn } from "../core/focus.js";
import { phrase } from "../core/phrases.js";
import { href } from "../core/routes.js";
import { Session } from "../core/session.js";
import { actorCard } from "../fight/actor.js";
import { fightBar } from "../fight/bar.js";
import { otherDurations, rosterView } from "../fight/roster.js";
import { diagnosticList } from "../parts/diagnostics.js";
import { journalCard } from "../parts/journal.js";
import { loadState } from "../parts/page.js";
import { worldTabs } from "../parts/world-tabs.js";
import { compactButton } from "../steps/compact.js";

/** @import { Page } from "../core/routes.js" */
/** @import { WorldAnswer } from "../types.js" */

/**
 * @param {URLSearchParams} query
 * @returns {Page}
 */
export function encounterPage(query) {
  const session = new Session(query.get("world") ?? "", null, { wantedSheet, outlivesElement: true, onChange });
  const typed = { amounts: new Map(), searches: new Map() };
  /** @type {{element: string, turn: string} | null} Whom the user acts as, for the rest of that turn. */
  let chosen = null;
  /** @type {string | null} */
  let turnOnShow = null;

  /** @param {WorldAnswer} world */
  function wantedSheet(world) {
    const isThere = world.combatants.some(({ element }) => element === chosen?.element);
    if (!isThere || chosen?.turn !== turnOf(world)) chosen = null;
    return chosen?.element ?? world.fight?.turn ?? world.combatants[0]?.element;
  }

  /**
   * @param {string} element
   * @param {{goesThere?: boolean}} [options]
   */
  async function actAs(element, { goesThere = false } = {}) {
    chosen = { element, turn: turnOf(session.world.value) };
    session.element = element;
    await session.world.load();
    if (goesThere) focusOn("#actor");
  }

  function onChange() {
    const turn = turnOf(session.world.value);
    if (turnOnShow !== turn) requestAnimationFrame(revealTurn);
    turnOnShow = turn;
  }

  async function refresh() {
    await session.world.load();
    // What another tab does must not scroll this one away from what is being typed.
    turnOnShow = turnOf(session.world.value);
  }

  /** @param {WorldAnswer} world */
  function fightView(world) {
    const table = { session, world, actAs, ...typed };
    const addition = href("new", { world: world.name, back: "encounter" });
    return [
      worldTabs(world, null),
      fightBar(table),
      diagnosticList(world.diagnostics),
      h(
        "div.fight",
        { class: session.world.failure && "is-stale", tabindex: -1 },
        actorCard(table),
        h(
          "div.stack.roster",
          {},
          rosterView(table),
          otherDurations(table),
          h("div.buttons", {}, h("a.button", { href: addition }, phrase("Add a combatant"))),
        ),
        h("div.rail", {}, journalCard(world, compactButton(session))),
      ),
    ];
  }

  return {
    title: () => phrase("Encounter in {world}", { world: session.name }),
    refresh,
    isBehind: () => session.isBehind(),
    view: () => [loadState(session.world), session.world.value && fightView(session.world.value)],
  };
}

/**
 * A text that differs from one turn to the next.
 * @param {WorldAnswer | null} world
 */
function turnOf(world) {
  return world?.fight ? `${world.fight.round} ${world.fight.turn}` : "";
}

/** On a narrow window the actions stand above the order, and scrolling to the turn would hide them. */
function revealTurn() {
  const actor = document.getElementById("actor");
  if (!actor || getComputedStyle(actor).position !== "sticky") return;
  document.querySelector(".combatant[aria-current]")?.scrollIntoView({ block: "nearest" });
}
