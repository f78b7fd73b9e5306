import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { Remote } from "../core/remote.js";
import { mapCard } from "../map/card.js";
import { diagnosticList, failureView, prose } from "../parts/diagnostics.js";
import { bar, card, empty, loadState, pageHead } from "../parts/page.js";

/** @import { Page } from "../core/routes.js" */
/** @import { Build, Forecast, Ship, StoredShip } from "../types.js" */

/** @returns {Page} */
export function gamePage() {
  const game = new Remote(api.game);
  const map = mapCard();
  return {
    title: () => "Game",
    refresh: () => game.load(),
    view() {
      const { failure, value } = game;
      // The figures of an earlier answer would pass for those of a turn that cannot run.
      if (failure?.status) {
        return [pageHead("Game", "The turn cannot be worked out."), h("div", { role: "alert" }, failureView(failure))];
      }
      if (failure || !value) return [pageHead("Game", null), loadState(game)];
      return [
        pageHead(
          `Turn ${value.turn}`,
          `${value.ships} of ${value.shipLimit} ship slots are taken. This is a dry run, which writes nothing.`,
        ),
        diagnosticList(value.diagnostics),
        hostNotes(value.notes),
        map(value.map),
        chart(value),
        plan(value),
      ];
    },
  };
}

/** @param {string[]} notes */
function hostNotes(notes) {
  return (
    notes.length > 0 &&
    card(
      "Notes for the host",
      // A long list scrolls, and the keyboard can only scroll what it can focus.
      h(
        "ul.lines.host-notes",
        { tabindex: 0, "aria-label": "Notes" },
        notes.map((note) => h("li", {}, h("p", {}, prose(note)))),
      ),
    )
  );
}

/** @param {Forecast} game */
function chart({ players, averageQ }) {
  const highest = Math.max(averageQ, ...players.map(({ q }) => q)) || 1;
  return card(
    "Q values",
    h(
      "p.note",
      {},
      "The line is the average, ",
      h("strong", {}, averageQ.toFixed(2)),
      ". Players above it may give up ships for those below.",
    ),
    h(
      "ol.q-chart",
      { style: { "--average": averageQ / highest } },
      highestFirst(players).map(({ player, name, q }) =>
        h(
          "li",
          { key: player },
          h("span.q-name", { title: `Player ${player}` }, name),
          h("span.q-bar", {}, bar(q / highest, q > averageQ ? "warning" : null)),
          h("span.q-value", {}, q.toFixed(2)),
        ),
      ),
    ),
  );
}

/** @param {Forecast["players"]} players */
function highestFirst(players) {
  return [...players].sort((a, b) => b.q - a.q);
}

/**
 * By player, in the order of the chart.
 * @param {Forecast} game
 */
function plan(game) {
  /** @type {[string, (Ship | StoredShip | Build)[]][]} */
  const groups = [
    ["Swapped out", game.swappedOut],
    ["Taken apart", game.disassembled],
    ["Swapped in", game.swappedIn],
    ["Builds granted", game.granted],
    ["Builds held", game.held],
    ["In storage", game.stored],
  ];
  const filled = groups.filter(([, items]) => items.length > 0);
  return card(
    "Planned swaps",
    game.alreadyRun
      ? empty("This turn has already run.")
      : filled.length === 0 && empty("No ship moves and no build waits this turn."),
    h(
      "dl.figures",
      {},
      filled.map(([title, items]) => h("div", {}, h("dt", {}, title), h("dd", {}, items.length))),
    ),
    h(
      "ul.plans",
      {},
      highestFirst(game.players).map(({ player, name }) => {
        const own = filled.map(([title, items]) =>
          itemGroup(
            title,
            items.filter((item) => item.player === player),
          ),
        );
        return own.some(Boolean) && h("li", { key: player }, h("h3", {}, name), h("div.lists", {}, own));
      }),
    ),
  );
}

/**
 * @param {string} title
 * @param {(Ship | StoredShip | Build)[]} items
 */
function itemGroup(title, items) {
  /** @param {Ship | StoredShip | Build} item */
  const words = (item) =>
    "base" in item
      ? `Base ${item.base}`
      : `#${item.id} ${item.name}${"sinceTurn" in item ? `, since turn ${item.sinceTurn}` : ""}`;
  return (
    items.length > 0 &&
    h(
      "div.list",
      {},
      h("p.label", {}, `${title} · ${items.length}`),
      h(
        "ul.chips",
        {},
        items.map((item) => h("li.chip", {}, words(item))),
      ),
    )
  );
}
