// An element's actions, on its sheet and in a fight.

import { h } from "../core/dom.js";
import { distinctNames } from "../core/namesakes.js";
import { phrase } from "../core/phrases.js";
import { redraw } from "../core/redraw.js";
import { Vocabulary } from "../core/vocabulary.js";
import { humanize } from "../core/words.js";
import { Answers } from "../forms/answers.js";
import { Chooser } from "../forms/chooser.js";
import { OddsPanel } from "../odds/panel.js";
import { button } from "../parts/page.js";
import { changeAfterAsking, changeNow } from "../steps/changes.js";
import { barredList } from "./barred.js";
import { latestSheet, stepOf } from "./context.js";
import { parameterControl, parametersOf } from "./parameters.js";

/** @import { Offer } from "../forms/chooser.js" */
/** @import { ActionView, Command, Values } from "../types.js" */
/** @import { Actor } from "./context.js" */

/** @param {ActionView} action */
export function actionTitle({ id, label }) {
  return label ?? humanize(id);
}

/** @typedef {{key: string | null, label?: string | null}} Wanted An action's id, and any label that a frame gives it. */

/**
 * The buttons, and below them why some are grey.
 * @param {Actor} actor
 * @param {Wanted[]} wanted
 */
export function actionButtons(actor, wanted) {
  return [buttonRow(actor, wanted), barredActions(actor, wanted)];
}

/**
 * @param {Actor} actor
 * @param {Wanted[]} wanted
 */
export function buttonRow(actor, wanted) {
  return h(
    "div.buttons",
    {},
    described(actor, wanted).map(({ action, title, reason }) => actionButton(actor, action, title, reason)),
  );
}

/**
 * @param {Actor} actor
 * @param {Wanted[]} wanted
 */
export function barredActions(actor, wanted) {
  return barredList(
    actor,
    described(actor, wanted).flatMap(({ title, reason }) => (reason ? [{ name: title, reasons: [reason] }] : [])),
  );
}

/**
 * @param {Actor} actor
 * @param {Wanted[]} wanted
 */
function described(actor, wanted) {
  return wanted.flatMap(({ key, label }) => {
    const action = actor.framework.actions.find(({ id }) => id === key);
    return action ? [{ action, title: label ?? actionTitle(action), reason: reasonAgainst(actor, action) }] : [];
  });
}

/**
 * The reason always stands beside the action's name, and need not repeat it.
 * @param {Actor} actor
 * @param {ActionView} action
 */
export function reasonAgainst({ sheet }, { id }) {
  return sheet.barred[id]?.replace(`for \`${id}\`, `, "");
}

/**
 * @param {Actor} actor
 * @param {ActionView} action
 * @param {string} title
 * @param {string | undefined} reason Why it cannot be taken.
 */
function actionButton(actor, action, title, reason) {
  const asks = action.parameters.length + action.choices.length > 0;
  const step = stepOf(actor, () => ({ action: action.id }));
  const taker = button(title, () => (asks ? askToAct(actor, action, title) : changeNow(actor.session, step)), {
    class: "action",
    title: reason ? Vocabulary.ofWorld(actor.world).reword(reason) : action.description,
    "aria-disabled": reason ? true : null,
    "aria-haspopup": asks ? "dialog" : null,
  });
  return h("span.action-pair", { key: action.id }, taker, !reason && oddsButton(actor, action, title));
}

/**
 * It is a small picture of a chart, since a word beside each of fifty actions would drown their names.
 * @param {Actor} actor
 * @param {ActionView} action
 * @param {string} title
 */
function oddsButton(actor, action, title) {
  const picture = h(
    "svg",
    { viewBox: "0 0 11 11", "aria-hidden": true },
    h("path", { d: "M0 6h3v5H0zM4 0h3v11H4zM8 4h3v7H8z" }),
  );
  return button(picture, () => askToAct(actor, action, title, {}, { showsOdds: true }), {
    class: "odds-opener",
    title: phrase("Odds"),
    "aria-label": phrase("Odds of {action}", { action: title }),
    "aria-haspopup": "dialog",
  });
}

/**
 * @param {Actor} actor
 * @param {ActionView} action
 * @param {string} title
 * @param {Command} [given] Parameters to start from, and choices that are made already.
 * @param {{showsOdds?: boolean}} [options]
 */
export function askToAct(actor, action, title, { parameters, choose: made = {} } = {}, { showsOdds = false } = {}) {
  const answers = new Answers(redraw, Object.assign(Object.create(null), parameters));
  const choices = action.choices
    .filter((key) => !Object.hasOwn(made, key))
    .map((key) => ({ key, chooser: new Chooser() }));
  /** @param {boolean} optional */
  const choosers = (optional) =>
    choices
      .filter(({ key }) => Boolean(action.choiceCounts?.[key]?.optional) === optional)
      .map(({ key, chooser }) =>
        chooser.view(
          { id: `choice-${key}`, label: action.choiceLabels?.[key] ?? humanize(key) },
          offerOf(actor, action, key),
        ),
      );
  // What may be left out comes last, so that the dialog starts with what the action is about.
  const body = () => [
    action.description && h("p.note", {}, action.description),
    choosers(false),
    parametersOf(actor, action).map((input) => parameterControl(input, answers)),
    choosers(true),
  ];
  /** A choice without an answer is left out, so that the server says whether it needs one. */
  const choose = () => {
    /** @type {Values} */
    const chosen = Object.assign(Object.create(null), made);
    for (const { key, chooser } of choices) {
      const offer = offerOf(actor, action, key);
      const ids = chooser.chosen(offer);
      if (ids[0] !== undefined) chosen[key] = offer.counts?.several ? ids : ids[0];
      else if (offer.counts?.several && offer.counts.min === 0) chosen[key] = [];
    }
    return chosen;
  };
  const step = () => ({ action: action.id, parameters: answers.values(parametersOf(actor, action)), choose: choose() });
  const aside = new OddsPanel(actor, action, step, showsOdds);
  changeAfterAsking(
    actor.session,
    { title, confirm: phrase("Do it"), body, aside, inputs: action.parameters, labels: action.choiceLabels },
    stepOf(actor, step),
  );
}

/**
 * @param {Actor} actor
 * @param {ActionView} action
 * @param {string} key
 * @returns {Offer}
 */
function offerOf(actor, action, key) {
  const offers = latestSheet(actor).offers[action.id]?.[key] ?? [];
  // A preset may still share its name with another, or with an element.
  const names = distinctNames(offers);
  const byId = new Map(offers.map((offer) => [offer.id, offer]));
  const options = [...names].map(([id, name]) => ({ ...byId.get(id), id, name }));
  const counts = action.choiceCounts?.[key];
  // A target is more often someone else.
  const suggested = counts?.optional ? "" : options.find(({ id }) => id !== actor.sheet.id)?.id;
  return { options, counts, suggested };
}
