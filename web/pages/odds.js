import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { redraw } from "../core/redraw.js";
import { Remote } from "../core/remote.js";
import { amendAddress } from "../core/routes.js";
import { percent, show } from "../core/words.js";
import { textControl } from "../forms/controls.js";
import { columnChart } from "../parts/chart.js";
import { button, card, foldedCard, pageHead } from "../parts/page.js";

/** @import { Page } from "../core/routes.js" */
/** @import { Odds, Total } from "../types.js" */

const EXAMPLES = [
  "2d6",
  "1d20+5",
  "2d20kh1",
  "4d6dl1",
  "(2d6+6)*5",
  "8d6/2",
  "1d6!",
  "2d6ro<3",
  "5d10>=8f1",
  "4dF",
  "max(1d8!,1d6!)",
];
const MOST_COLUMNS = 100;
/** Up to here, every column has room for its total and its share. */
const ROOMY = 20;
const MOST_ROWS = 1000;
const SUMMARY_ROWS = 40;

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
            card(`Totals of ${odds.value.dice}`, figures(odds.value), chart(odds.value)),
            table(odds.value),
          ),
      ];
    },
  };
}

/**
 * Neighbouring totals that are shown as one.
 * @typedef {object} Band
 * @property {number} from
 * @property {number} to
 * @property {bigint} ways
 * @property {number} share
 */

/**
 * @param {Total[]} totals
 * @param {number} width How many totals each band has.
 * @returns {Band[]}
 */
function bandsOf(totals, width) {
  const bands = [];
  for (let start = 0; start < totals.length; start += width) {
    bands.push(bandOf(totals.slice(start, start + width)));
  }
  return bands;
}

/** @param {Total[]} totals */
function bandOf(totals) {
  return {
    from: totals[0]?.total ?? 0,
    to: totals.at(-1)?.total ?? 0,
    ways: totals.reduce((sum, { count }) => sum + BigInt(count), 0n),
    share: totals.reduce((sum, { share }) => sum + share, 0),
  };
}

/** @param {Band} band */
function rangeOf({ from, to }) {
  return from === to ? show(from) : `${show(from)} to ${show(to)}`;
}

/**
 * The position of the first total that has at least this share at or below it.
 * @param {Odds} odds
 * @param {bigint} parts The share, in parts of 10,000.
 */
function quantile({ totals, denominator }, parts) {
  const wanted = BigInt(denominator) * parts;
  let ways = 0n;
  for (const [position, { count }] of totals.entries()) {
    ways += BigInt(count);
    if (ways * 10_000n >= wanted) return position;
  }
  return totals.length - 1;
}

/** @param {Odds} odds */
function figures(odds) {
  const { mean, totals } = odds;
  const variance = totals.reduce((sum, { total, share }) => sum + share * (total - mean) ** 2, 0);
  const rounded = (/** @type {number} */ value) => show(Number(value.toFixed(2)));
  const totalAt = (/** @type {bigint} */ parts) => show(totals[quantile(odds, parts)]?.total);
  const named = [
    ["Mean", rounded(mean)],
    ["Standard deviation", rounded(Math.sqrt(variance))],
    ["Lowest", show(totals[0]?.total)],
    ["Highest", show(totals.at(-1)?.total)],
    ["Median", totalAt(5000n)],
    ["Middle 90%", `${totalAt(500n)} to ${totalAt(9500n)}`],
  ];
  return h(
    "dl.figures",
    {},
    named.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))),
  );
}

/**
 * Exploding dice have a tail so long and thin that it would squeeze all likely totals into a corner.
 * @param {Odds} odds
 */
function chartedTotals(odds) {
  const { totals } = odds;
  const likely = quantile(odds, 9990n) + 1;
  return totals.length > ROOMY && likely < totals.length / 2 ? totals.slice(0, likely) : totals;
}

/** @param {Odds} odds */
function chart(odds) {
  const all = BigInt(odds.denominator);
  const totals = chartedTotals(odds);
  const tail = odds.totals.slice(totals.length);
  const width = Math.ceil(totals.length / MOST_COLUMNS);
  const columns = bandsOf(totals, width);
  const highest = columns.reduce((best, column) => (column.ways > best.ways ? column : best));
  const isRoomy = columns.length <= ROOMY;
  return [
    columnChart(
      columns.map((column) => ({
        share: column.share,
        label: show(column.from),
        above: isRoomy && h("span.column-share", {}, percent(column.ways, all, 1)),
        properties: { title: `${rangeOf(column)}: ${percent(column.ways, all)}` },
      })),
      isRoomy,
      { role: "img", "aria-label": "The chance of each total. The table below has the figures." },
    ),
    !isRoomy &&
      h(
        "p.note",
        {},
        width > 1 && `Each column has ${width} totals. `,
        `The highest stands for ${percent(highest.ways, all)}.`,
      ),
    tail.length > 0 &&
      h("p.note", {}, `The chart leaves out ${rangeOf(bandOf(tail))}, with ${percent(bandOf(tail).ways, all)} in all.`),
  ];
}

/**
 * A row for each total. Where there are too many, each unlikely end is one row, and the rest is in equal bands.
 * @param {Odds} odds
 */
function rowsOf(odds) {
  const { totals } = odds;
  if (totals.length <= MOST_ROWS) return bandsOf(totals, 1);
  const [start, end] = [quantile(odds, 1n), quantile(odds, 9999n) + 1];
  const middle = bandsOf(totals.slice(start, end), Math.ceil((end - start) / SUMMARY_ROWS));
  const asOneBand = (/** @type {Total[]} */ tail) => (tail.length > 0 ? [bandOf(tail)] : []);
  return [...asOneBand(totals.slice(0, start)), ...middle, ...asOneBand(totals.slice(end))];
}

/** @param {Odds} odds */
function table(odds) {
  const { totals, denominator } = odds;
  const all = BigInt(denominator);
  const isSummary = totals.length > MOST_ROWS;
  let below = 0n;
  const rows = rowsOf(odds).map((band) => {
    const atLeast = all - below;
    below += band.ways;
    const cells = [percent(band.ways, all), percent(atLeast, all), percent(below, all), abridged(String(band.ways))];
    return h(
      "tr",
      {},
      h("th", { scope: "row" }, rangeOf(band)),
      cells.map((cell) => h("td", {}, cell)),
    );
  });
  const chances = isSummary ? ["Within", "Within or above", "Within or below"] : ["Exactly", "At least", "At most"];
  const heads = ["Total", ...chances, `Ways in ${abridged(denominator)}`];
  return foldedCard(
    "Table",
    { open: totals.length <= ROOMY, note: isSummary && `All ${totals.length} totals, in ${rows.length} ranges` },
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
