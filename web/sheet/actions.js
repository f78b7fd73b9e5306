import { h } from "../core/dom.js";
import { distinctNames } from "../core/namesakes.js";
import { phrase } from "../core/phrases.js";
import { redraw } from "../core/redraw.js";
import { humanize } from "../core/words.js";
import { Answers } from "../forms/answers.js";
import { inputControl, selectControl } from "../forms/controls.js";
import { changeAfterAsking, changeNow } from "../parts/changes.js";
import { button } from "../parts/page.js";
import { latestSheet, stepOf } from "./context.js";

/** @import { ActionView, Named } from "../types.js" */
/** @import { Context } from "./context.js" */

/**
 * @param {Context} context
 * @param {string} id
 * @param {string | null} [label]
 */
export function actionButton(context, id, label) {
  const action = context.framework.actions.find((declared) => declared.id === id);
  if (!action) return null;
  const title = label ?? action.label ?? humanize(id);
  const asks = action.parameters.length + action.choices.length > 0;
  const run = asks
    ? () => ask(context, action, title)
    : () =>
        changeNow(
          context.session,
          stepOf(context, () => ({ action: id })),
        );
  return button(title, run, {
    key: id,
    class: "action",
    title: action.description,
    "aria-haspopup": asks ? "dialog" : null,
  });
}

/**
 * @param {Context} context
 * @param {ActionView} action
 * @param {string} title
 */
function ask(context, action, title) {
  const answers = new Answers(redraw);
  /** @type {Map<string, string>} */
  const chosen = new Map();
  /** @param {string} key */
  const offers = (key) => latestSheet(context).offers[action.id]?.[key] ?? [];
  /** @param {string} key */
  const choice = (key) =>
    (offers(key).find(({ id }) => id === chosen.get(key)) ?? firstOffer(context, offers(key)))?.id;

  const body = () => [
    action.description && h("p.note", {}, action.description),
    action.choices.map((key) =>
      selectControl(
        {
          id: `choice-${key}`,
          label: action.choiceLabels?.[key] ?? humanize(key),
          problems: offers(key).length === 0 ? [phrase("There is nothing to choose from.")] : [],
        },
        distinguished(offers(key)),
        choice(key) ?? "",
        (id) => chosen.set(key, id),
      ),
    ),
    action.parameters.map((input) => inputControl(input, answers)),
  ];
  changeAfterAsking(
    context.session,
    { title, confirm: phrase("Do it"), body, inputs: action.parameters, labels: action.choiceLabels },
    stepOf(context, () => ({
      action: action.id,
      parameters: answers.values(action.parameters),
      choose: Object.fromEntries(action.choices.map((key) => [key, choice(key)])),
    })),
  );
}

/**
 * A target is more often someone else.
 * @param {Context} context
 * @param {Named[]} offers
 */
function firstOffer({ sheet }, offers) {
  return offers.find(({ id }) => id !== sheet.id) ?? offers[0];
}

/**
 * A preset may still share its name with another, or with an element.
 * @param {Named[]} offers
 */
function distinguished(offers) {
  return [...distinctNames(offers)].map(([id, name]) => ({ id, name }));
}
