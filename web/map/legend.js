// The legend, which also chooses what the map shows.

import { h } from "../core/dom.js";
import { KIND_NAMES, KINDS, ownerName } from "./features.js";
import { ownerColour, symbol } from "./picture.js";

/** @import { MapFeature } from "../types.js" */
/** @import { MapState } from "./state.js" */

/**
 * @template Key
 * @param {MapFeature[]} features
 * @param {(feature: MapFeature) => Key} keyOf
 */
function tally(features, keyOf) {
  /** @type {Map<Key, number>} */
  const counts = new Map();
  for (const key of features.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

/** @param {MapState} state */
export function kindLegend(state) {
  const { map, player, hidden } = state;
  const present = tally(map.features, ({ kind }) => kind);
  const counts = tally(map.features, ({ kind, owner }) => (player ?? owner) === owner && kind);
  return h(
    "div.map-kinds",
    { role: "group", "aria-label": "Kinds" },
    h("p.label", {}, "Show"),
    KINDS.filter((kind) => present.has(kind)).map((kind) =>
      h(
        "label.checkbox",
        { key: kind },
        h("input", {
          type: "checkbox",
          checked: !hidden.has(kind),
          onInput: (value) => state.show(kind, value === "true"),
        }),
        symbol(kind),
        h("span.map-name", {}, KIND_NAMES[kind].many),
        " ",
        h("span.note", {}, counts.get(kind) ?? 0),
      ),
    ),
  );
}

/** @param {MapState} state */
export function playerLegend(state) {
  const counts = tally(
    state.shown.map(({ feature }) => feature),
    ({ owner }) => owner,
  );
  // A player who is singled out stays, or there would be no way back once that player owns nothing.
  const owners = new Set([...state.map.features.map(({ owner }) => owner), state.player ?? 0]);
  return h(
    "div.map-players",
    { role: "group", "aria-label": "Players" },
    h("p.label", {}, "Single out"),
    [...owners]
      .filter((owner) => owner !== 0)
      .sort((a, b) => a - b)
      .map((owner) =>
        h(
          "button",
          {
            key: owner,
            type: "button",
            title: `Player ${owner}`,
            "aria-pressed": owner === state.player,
            style: ownerColour(owner),
            onClick: () => state.singleOut(owner === state.player ? null : owner),
          },
          h("span.map-name", {}, ownerName(state.map, owner)),
          " ",
          h("span.note", {}, counts.get(owner) ?? 0),
        ),
      ),
  );
}
