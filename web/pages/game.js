import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { Remote } from "../core/remote.js";
import { diagnosticList } from "../parts/diagnostics.js";
import { bar, card, empty, loadState, pageHead } from "../parts/page.js";

/** @import { Page } from "../core/routes.js" */
/** @import { Build, Game, Ship } from "../types.js" */

/** @returns {Page} */
export function gamePage() {
  const game = new Remote(api.game);
  return {
    title: () => "Game",
    refresh: () => game.load(),
    view: () => [
      pageHead(game.value ? `Turn ${game.value.turn}` : "Game",
        game.value && `${game.value.ships} of ${game.value.shipLimit} ship slots are taken. This is a dry run, which writes nothing.`),
      loadState(game),
      game.value && [
        diagnosticList(game.value.diagnostics),
        h("div.split", {}, chart(game.value), h("div.stack", {}, plan(game.value), storage(game.value))),
      ],
    ],
  };
}

/** @param {Game} game */
function chart({ players, averageQ }) {
  const highest = Math.max(averageQ, ...players.map(({ q }) => q)) || 1;
  return card("Q values",
    h("p.note", {}, "The line is the average, ", h("strong", {}, averageQ.toFixed(2)), ". Players above it may give up ships for those below."),
    h("ol.q-chart", { style: { "--average": averageQ / highest } }, [...players].sort((a, b) => b.q - a.q).map(({ player, name, q }) =>
      h("li", { key: player },
        h("span.q-name", {}, h("span.note", {}, player), name),
        h("span.q-bar", {}, bar(q / highest, q > averageQ ? "warning" : null)),
        h("span.q-value", {}, q.toFixed(2))))));
}

/** @param {Game} game */
function plan(game) {
  if (game.alreadyRun) return card("Planned swaps", empty("This turn has already run."));
  /** @type {[string, (Ship | Build)[]][]} */
  const groups = [
    ["Swapped out", game.swappedOut],
    ["Taken apart", game.disassembled],
    ["Swapped in", game.swappedIn],
    ["Builds granted", game.granted],
    ["Builds held", game.held],
  ];
  const planned = groups.filter(([, items]) => items.length > 0);
  return card("Planned swaps",
    planned.length === 0 && empty("No ship moves and no build waits this turn."),
    planned.map(([title, items]) => h("div", {}, h("h3.label", {}, `${title} · ${items.length}`), itemList(game, items))));
}

/** @param {Game} game */
function storage(game) {
  return card("In storage", game.stored.length > 0 ? itemList(game, game.stored) : empty("No ship is stored."));
}

/**
 * @param {Game} game
 * @param {(Ship | Build)[]} items
 */
function itemList({ players }, items) {
  return h("ul.lines", {}, items.map((item) => {
    const owner = players.find(({ player }) => player === item.player)?.name ?? `Player ${item.player}`;
    return "base" in item
      ? h("li", {}, h("span", {}, `Base ${item.base}`), h("span.note", {}, owner))
      : h("li", {}, h("span", {}, `#${item.id} ${item.name}`), h("span.note", {}, owner, item.sinceTurn != null && `, since turn ${item.sinceTurn}`));
  }));
}
