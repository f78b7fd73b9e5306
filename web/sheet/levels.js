// Taking a level, changing one, and cutting levels back.

import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { phrase } from "../core/phrases.js";
import { redraw } from "../core/redraw.js";
import { Remote } from "../core/remote.js";
import { humanize, isMap, optionLabel, optionName, show } from "../core/words.js";
import { Answers } from "../forms/answers.js";
import { checkbox, inputControl, selectControl } from "../forms/controls.js";
import { changeAfterAsking } from "../steps/changes.js";
import { button, foldedCard, loadState } from "../parts/page.js";
import { barredList } from "./barred.js";
import { slotLine } from "./choices.js";
import { latestSheet, stepOf } from "./context.js";

/** @import { InputView, LevelAlternative, LevelsView, Value, Values } from "../types.js" */
/** @import { Context } from "./context.js" */

/** @param {Context} context */
function stepsOf({
  framework,
  sheet: {
    values: { levels },
  },
}) {
  return framework.levels && Array.isArray(levels) ? levels.filter(isMap) : [];
}

/**
 * A step's decisions as inputs, the class first.
 * @param {Context} context
 * @param {LevelsView} levels
 * @returns {InputView[]}
 */
function decisionsOf({ sheet }, levels) {
  if (!levels.class) return levels.parameters;
  const options = sheet.classes.map(({ id }) => id);
  return [
    {
      key: levels.class,
      label: levels.classLabel ?? humanize(levels.class),
      type: "text",
      min: null,
      max: null,
      options,
      synonyms: {},
      default: null,
    },
    ...levels.parameters,
  ];
}

/**
 * @param {Context} context
 * @param {string} key
 * @param {Value | undefined} value
 */
function nameOf({ framework, sheet }, key, value) {
  const className = key === framework.levels?.class && sheet.classes.find(({ id }) => id === value)?.name;
  const parameter = framework.levels?.parameters.find((input) => input.key === key);
  return className || (optionLabel(parameter, String(value)) ?? optionName(show(value)));
}

/** @param {InputView} input */
function takesOneOption({ type, options }) {
  return type !== "tags" && Boolean(options?.length);
}

/**
 * @param {Context} context
 * @param {InputView} input
 * @param {Answers} answers
 */
function decisionControl(context, input, answers) {
  if (!takesOneOption(input)) return inputControl(input, answers);
  const classes = input.key === context.framework.levels?.class ? context.sheet.classes : [];
  const options = (input.options ?? []).map((option) => ({
    id: String(option),
    name: nameOf(context, input.key, option),
    description: classes.find(({ id }) => id === option)?.description,
  }));
  const labelling = { id: `decision-${input.key}`, label: input.label, hint: input.description };
  return selectControl(labelling, options, answers.text(input), (text) => answers.set(input, text));
}

/**
 * "Fighter 3, Wizard 1", or "Level 4" in a game without classes.
 * @param {Context} context
 */
export function levelsInWords(context) {
  const [steps, key] = [stepsOf(context), context.framework.levels?.class];
  if (!key) return steps.length > 0 ? phrase("Level {level}", { level: steps.length }) : "";
  const names = steps.map((step) => nameOf(context, key, step[key]));
  return [...new Set(names)].map((name) => `${name} ${names.filter((other) => other === name).length}`).join(", ");
}

/** @param {Context} context */
export function levelUpButton(context) {
  const { levels } = context.framework;
  const isBarred = context.sheet.nextLevel.length === 0;
  return (
    levels &&
    button(phrase("Level up"), () => askForLevel(context, levels), {
      class: "primary",
      "aria-disabled": isBarred,
      title: isBarred ? phrase("The rules allow no further level.") : null,
    })
  );
}

/**
 * Narrows each decision to what is legal after those before it, and moves an answer that no longer is.
 * @param {InputView[]} inputs
 * @param {Values[]} legal The sets of decisions that the rules allow.
 * @param {Answers} answers
 */
function narrowed(inputs, legal, answers) {
  return inputs.map((input) => {
    const options = [...new Set(legal.flatMap((set) => set[input.key] ?? []))];
    if (!takesOneOption(input) || options.length === 0) return input;
    if (!options.map(String).includes(answers.text(input))) answers.fill(input, String(options[0]));
    legal = legal.filter((set) => String(set[input.key]) === answers.text(input));
    return { ...input, options };
  });
}

/**
 * The options that `narrowed` takes away, each with the reasons against it.
 * @param {Context} context
 * @param {InputView[]} inputs
 * @param {LevelAlternative[]} alternatives
 * @param {Answers} answers
 */
function barredDecisions(context, inputs, alternatives, answers) {
  /** @type {(decisions: Values, changed: InputView) => boolean} */
  const keepsOthers = (decisions, changed) =>
    inputs.every((it) => it === changed || !(it.key in decisions) || String(decisions[it.key]) === answers.text(it));
  const barred = [];
  for (const input of inputs.filter(takesOneOption)) {
    /** @param {string} option */
    const having = (option) => alternatives.filter(({ decisions }) => String(decisions[input.key]) === option);
    for (const option of input.options ?? []) {
      const ways = having(String(option));
      if (ways.length === 0 || ways.some(({ reasons }) => reasons.length === 0)) continue;
      // The reasons that matter are those against the way that keeps the other answers.
      const nearest = ways.find(({ decisions }) => keepsOthers(decisions, input)) ?? ways[0];
      barred.push({ name: nameOf(context, input.key, option), reasons: nearest?.reasons ?? [] });
    }
    alternatives = having(answers.text(input));
  }
  return barred;
}

/**
 * @param {Context} context
 * @param {LevelsView} levels
 */
function askForLevel(context, levels) {
  const steps = stepsOf(context);
  const level = steps.length + 1;
  const inputs = decisionsOf(context, levels);
  const answers = new Answers(redraw, steps.at(-1));
  const all = new Remote(() =>
    api.levels(context.session.name, { element: context.sheet.id, level, dropInvalid: false }),
  );
  void all.load();
  const legalInputs = () => narrowed(inputs, latestSheet(context).nextLevel, answers);
  const body = () => [
    legalInputs().map((input) => decisionControl(context, input, answers)),
    h("p.note", {}, phrase("Any choices that the level opens appear on the sheet.")),
    barredList(context, barredDecisions(context, inputs, all.value?.alternatives ?? [], answers)),
  ];
  changeAfterAsking(
    context.session,
    { title: phrase("Level {level}", { level }), confirm: phrase("Take the level"), body, inputs },
    stepOf(context, () => ({ levelUp: answers.values(legalInputs()) })),
  );
}

/**
 * @param {Context} context
 * @param {LevelsView} levels
 * @param {Values} step
 * @param {number} level
 */
function askForRebuild(context, levels, step, level) {
  const inputs = decisionsOf(context, levels);
  const answers = new Answers(redraw, step);
  let dropInvalid = false;
  const all = new Remote(() => api.levels(context.session.name, { element: context.sheet.id, level, dropInvalid }));
  void all.load();
  const body = () => {
    const alternatives = all.value?.alternatives ?? [];
    const legal = alternatives.filter(({ reasons }) => reasons.length === 0).map(({ decisions }) => decisions);
    // Until the server has answered, only the level as it is can be offered.
    const legalInputs = narrowed(inputs, all.value ? legal : [step], answers);
    return [
      legalInputs.map((input) => decisionControl(context, input, answers)),
      loadState(all),
      checkbox(phrase("Give up picks that no longer fit"), dropInvalid, (checked) => {
        dropInvalid = checked;
        void all.load();
      }),
      barredList(context, barredDecisions(context, inputs, alternatives, answers)),
    ];
  };
  changeAfterAsking(
    context.session,
    { title: phrase("Change level {level}", { level }), confirm: phrase("Rebuild"), body, inputs },
    stepOf(context, () => ({ rebuild: { level, with: answers.values(inputs), dropInvalid } })),
  );
}

/**
 * @param {Context} context
 * @param {number} level The first one to go.
 */
function askToCut(context, level) {
  const last = stepsOf(context).length;
  let dropInvalid = false;
  const body = () => [
    h(
      "p",
      {},
      level === last
        ? phrase("Level {level} goes, with its picks.", { level })
        : phrase("Levels {level} to {last} go, with their picks.", { level, last }),
      " ",
      phrase("Wounds and spent resources stay."),
    ),
    checkbox(phrase("Give up other picks that no longer fit"), dropInvalid, (checked) => (dropInvalid = checked)),
  ];
  changeAfterAsking(
    context.session,
    { title: phrase("Cut the levels back"), confirm: phrase("Cut"), body },
    stepOf(context, () => ({ rebuild: { to: level - 1, dropInvalid } })),
  );
}

/**
 * All that the player has decided, level by level.
 * @param {Context} context
 */
export function buildCard(context) {
  const {
    framework: { levels },
    sheet: { slots },
  } = context;
  const steps = stepsOf(context);
  if (steps.length + slots.length === 0) return null;
  /** @param {number} level */
  const slotLines = (level) =>
    slots.filter((slot) => Math.min(slot.level ?? 0, steps.length) === level).map((slot) => slotLine(context, slot));
  const note = [
    steps.length > 0 && (steps.length === 1 ? phrase("1 level") : phrase("{count} levels", { count: steps.length })),
    slots.length > 0 && (slots.length === 1 ? phrase("1 choice") : phrase("{count} choices", { count: slots.length })),
  ]
    .filter(Boolean)
    .join(" · ");
  return foldedCard(
    levels ? phrase("Levels and choices") : phrase("Choices"),
    { note },
    h(
      "ul.lines.build",
      {},
      slotLines(0),
      levels &&
        steps.map((step, index) => {
          const level = index + 1;
          const decisions = decisionsOf(context, levels);
          const words = decisions.map(
            ({ key, label }) => `${key === levels.class ? "" : `${label}: `}${nameOf(context, key, step[key])}`,
          );
          return [
            h(
              "li.build-level",
              { key: level },
              h("span", {}, h("strong", {}, phrase("Level {level}", { level }), " "), words.join(" · ")),
              button(phrase("Cut"), () => askToCut(context, level), {
                class: "quiet",
                "aria-label": phrase("Cut from level {level}", { level }),
              }),
              decisions.length > 0 &&
                button(phrase("Change"), () => askForRebuild(context, levels, step, level), {
                  class: "quiet",
                  "aria-label": phrase("Change level {level}", { level }),
                }),
            ),
            slotLines(level),
          ];
        }),
    ),
  );
}
