// Slots: those that are still open, and changing those that are filled.

import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { pageTag } from "../core/language.js";
import { phrase, spokenLanguage } from "../core/phrases.js";
import { redraw } from "../core/redraw.js";
import { Remote } from "../core/remote.js";
import { Vocabulary } from "../core/vocabulary.js";
import { capitalize, humanize, translatedSlotLabel } from "../core/words.js";
import { checkbox, selectControl } from "../forms/controls.js";
import { changeAfterAsking } from "../steps/changes.js";
import { button, loadState } from "../parts/page.js";
import { barredList } from "./barred.js";
import { latestSheet, stepOf } from "./context.js";

/** @import { SlotView } from "../types.js" */
/** @import { Context } from "./context.js" */

/** A slot's count may come from a field, and be anything. */
const MOST_PICKS_AT_ONCE = 30;

/** @param {SlotView} slot */
function labelOf(slot) {
  return translatedSlotLabel(slot) ?? (/\s/.test(slot.label) ? capitalize(slot.label) : humanize(slot.label));
}

/**
 * What opened a slot, from its path: "Fighter 3".
 * @param {Context} context
 * @param {SlotView} slot
 */
function originOf({ world }, { path }) {
  const parts = path
    .split("/")
    .slice(0, -1)
    .filter((part) => part !== "first" && part !== "later");
  if (spokenLanguage() === null) return humanize(parts.join(" "));
  // A path is made of ids, and only names are translated.
  const words = Vocabulary.ofWorld(world);
  return parts.map((part) => words.name(part) ?? humanize(part)).join(" ");
}

/** @param {Context} context */
export function openChoices(context) {
  const open = context.sheet.slots.filter(({ lacking }) => lacking > 0);
  return (
    open.length > 0 &&
    h(
      "section.card.open-choices",
      { "aria-label": phrase("Open choices"), tabindex: -1 },
      h("h2", {}, phrase("Open choices")),
      h(
        "div.buttons",
        {},
        open.map((slot) =>
          button(
            [
              labelOf(slot),
              " ",
              h(
                "span.note",
                {},
                [originOf(context, slot), phrase("pick {count}", { count: slot.lacking })].filter(Boolean).join(" · "),
              ),
            ],
            () => askForPicks(context, slot),
            { key: slot.path, "aria-haspopup": "dialog" },
          ),
        ),
      ),
    )
  );
}

/**
 * @param {Context} context
 * @param {SlotView} slot
 */
export function slotLine(context, slot) {
  return h(
    "li",
    { key: slot.path },
    h(
      "span",
      {},
      h("span.note", {}, labelOf(slot), " "),
      slot.picks.map(({ name }) => name).join(", ") || phrase("open"),
    ),
    button(slot.picks.length > 0 ? phrase("Change") : phrase("Pick"), () => askForPicks(context, slot), {
      class: "quiet",
      "aria-label": phrase("Change {choice}", { choice: labelOf(slot) }),
    }),
  );
}

/**
 * One select for each pick, because a repeatable option may be taken twice.
 * @param {Context} context
 * @param {SlotView} slot
 */
function askForPicks(context, slot) {
  const picks = [
    ...slot.picks.map(({ id }) => id),
    ...Array.from({ length: Math.min(slot.lacking, MOST_PICKS_AT_ONCE) }, () => ""),
  ];
  const origin = originOf(context, slot);
  let dropInvalid = false;
  // The sheet lists only what a slot can still take, which for a filled one is nothing.
  const anew = new Remote(() =>
    api.options(context.session.name, { element: context.sheet.id, slot: slot.path, dropInvalid }),
  );
  void anew.load();
  const body = () => {
    const now = latestSheet(context).slots.find(({ path }) => path === slot.path) ?? slot;
    const options = new Map(
      [...slot.picks, ...now.picks, ...now.options, ...(anew.value?.options ?? [])].map((option) => [
        option.id,
        option,
      ]),
    );
    // An answer that is no longer on offer must not be sent unseen.
    for (const [index, pick] of picks.entries()) {
      if (pick && !options.has(pick)) picks[index] = slot.picks[index]?.id ?? "";
    }
    const sorted = [...options.values()].sort((a, b) => a.name.localeCompare(b.name, pageTag(), { numeric: true }));
    return [
      origin && h("p.note", {}, phrase("From {origin}", { origin })),
      picks.map((pick, index) =>
        selectControl(
          {
            id: `pick-${index}`,
            label: picks.length === 1 ? labelOf(slot) : phrase("Pick {number}", { number: index + 1 }),
          },
          [{ id: "", name: phrase("Leave open") }, ...sorted],
          pick,
          (id) => {
            picks[index] = id;
            redraw();
          },
        ),
      ),
      loadState(anew),
      slot.picks.length > 0 &&
        checkbox(phrase("Give up picks that no longer fit"), dropInvalid, (checked) => {
          dropInvalid = checked;
          void anew.load();
        }),
      barredList(context, anew.value?.barred ?? []),
    ];
  };
  changeAfterAsking(
    context.session,
    { title: labelOf(slot), confirm: phrase("Pick"), body },
    stepOf(context, () => ({ picks: { [slot.path]: picks.filter(Boolean) }, dropInvalid })),
  );
}
