import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { redraw } from "../core/redraw.js";
import { Remote } from "../core/remote.js";
import { amendAddress } from "../core/routes.js";
import { percent, show } from "../core/words.js";
import { textControl } from "../forms/controls.js";
import { button, card, foldedCard, pageHead } from "../parts/page.js";

/** @import { Page } from "../core/routes.js" */
/** @import { Odds, Total } from "../types.js" */

const EXAMPLES = ["2d6", "1d20+5", "2d20kh1", "4d6dl1", "(2d6+6)*5", "8d6"];
const MOST_COLUMNS = 100;
const MOST_LABELS = 10;
/** Up to here, every column has room for its total and its share. */
const ROOMY = 20;
const MOST_ROWS = 1000;

/**
 * @param {URLSearchParams} query
 * @returns {Page}
 */
export function oddsPage(query) {
  let dice = query.get("dice") ?? "4d6dl1";
  const odds = new Remote(async () => ({ dice, ...(await api.odds(dice)) }));

  /** @param {string} text */
  function setDice(text) {
    dice = text;
    amendAddress({ dice });
    void odds.load();
    redraw();
  }

  return {
    title: () => "Dice odds",
    refresh: () => odds.load(),
    view() {
      const problems = odds.failure?.diagnostics.flatMap(({ message, hints = [] }) => [message, ...hints]);
      return [
        pageHead("Dice odds", "Exact, and counted rather than rolled."),
        h(
          "div.card",
          {},
          h(
            "div.dice-form",
            { "aria-live": "polite" },
            textControl({ id: "dice", label: "Dice", problems }, dice, setDice, {
              class: "mono",
              spellcheck: "false",
              autocapitalize: "off",
            }),
            h(
              "div.chips",
              { role: "group", "aria-label": "Examples" },
              EXAMPLES.map((example) => button(example, () => setDice(example), { class: "chip mono" })),
            ),
          ),
        ),
        odds.value &&
          h(
            "div.stack",
            { class: odds.failure && "is-stale" },
            card(`Totals of ${odds.value.dice}`, figures(odds.value), chart(odds.value.totals)),
            table(odds.value),
          ),
      ];
    },
  };
}

/** @param {Odds} odds */
function figures({ mean, totals }) {
  const variance = totals.reduce((sum, { total, share }) => sum + share * (total - mean) ** 2, 0);
  /** @type {[string, number | undefined][]} */
  const named = [
    ["Mean", mean],
    ["Standard deviation", Math.sqrt(variance)],
    ["Lowest", totals[0]?.total],
    ["Highest", totals.at(-1)?.total],
  ];
  return h(
    "dl.figures",
    {},
    named.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, show(Number(value?.toFixed(2)))))),
  );
}

/** @param {Total[]} totals */
function chart(totals) {
  const width = Math.ceil(totals.length / MOST_COLUMNS);
  const columns = Array.from({ length: Math.ceil(totals.length / width) }, (_, index) => {
    const group = totals.slice(index * width, (index + 1) * width);
    return { from: group[0]?.total, to: group.at(-1)?.total, share: group.reduce((sum, { share }) => sum + share, 0) };
  });
  const highest = Math.max(...columns.map(({ share }) => share));
  const isRoomy = columns.length <= ROOMY;
  const labelEvery = isRoomy ? 1 : Math.ceil(columns.length / MOST_LABELS);
  return [
    h(
      "div.chart",
      {
        class: isRoomy && "is-roomy",
        role: "img",
        "aria-label": "The chance of each total. The table below has the figures.",
      },
      columns.map(({ from, to, share }, index) =>
        h(
          "div.column",
          {
            title: `${from === to ? from : `${from} to ${to}`}: ${percent(share)}`,
            style: { "--share": share / highest },
          },
          isRoomy && h("span.column-share", {}, `${(share * 100).toFixed(1)}%`),
          h("span.column-bar"),
          h("span.column-total", {}, index % labelEvery === 0 && show(from)),
        ),
      ),
    ),
    !isRoomy &&
      h("p.note", {}, width > 1 && `Each column has ${width} totals. `, `The highest stands for ${percent(highest)}.`),
  ];
}

/** @param {Odds} odds */
function table({ totals, denominator }) {
  let below = 0;
  const rows = totals.slice(0, MOST_ROWS).map(({ total, count, share }) => {
    const atLeast = Math.max(share, 1 - below);
    below += share;
    const cells = [percent(share), percent(atLeast), percent(below), abridged(count)];
    return h(
      "tr",
      {},
      h("th", { scope: "row" }, show(total)),
      cells.map((cell) => h("td", {}, cell)),
    );
  });
  const heads = ["Total", "Exactly", "At least", "At most", `Ways in ${abridged(denominator)}`];
  return foldedCard(
    "Table",
    { open: totals.length <= ROOMY, note: totals.length > MOST_ROWS && `The lowest ${MOST_ROWS} totals` },
    h(
      "table.numbers",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          heads.map((head) => h("th", { scope: "col" }, head)),
        ),
      ),
      h("tbody", {}, rows),
    ),
  );
}

/** @param {string} digits */
function abridged(digits) {
  return digits.length <= 12 ? digits : `${digits[0]}.${digits.slice(1, 4)}e${digits.length - 1}`;
}
