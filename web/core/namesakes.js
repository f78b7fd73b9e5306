// Things that share a name get a number, as in "Wolf (2)". A world's elements get theirs as it arrives, so that every
// part of every page calls them the same.

/** @import { Named, WorldAnswer, WorldsAnswer } from "../types.js" */

/**
 * @param {Named[]} things
 * @returns {Map<string, string>} By id, a name that no other of them has.
 */
export function distinctNames(things) {
  const taken = new Set(things.map(({ name }) => name));
  const names = new Map();
  for (const { id, name } of things) {
    if (!things.some((other) => other.name === name && other.id !== id)) {
      names.set(id, name);
    } else if (!names.has(id)) {
      let number = 1;
      while (taken.has(`${name} (${number})`)) number += 1;
      taken.add(`${name} (${number})`);
      names.set(id, `${name} (${number})`);
    }
  }
  return names;
}

/**
 * @param {Named[]} things
 * @param {Map<string, string>} names
 */
function rename(things, names) {
  for (const thing of things) thing.name = names.get(thing.id) ?? thing.name;
}

/** @param {WorldAnswer} world */
export function tellNamesakesApart(world) {
  const names = distinctNames(world.elements);
  rename(world.elements, names);
  for (const combatant of world.combatants) combatant.name = names.get(combatant.element) ?? combatant.name;
  for (const step of [world.takeBack, world.redo]) if (step?.element) step.name = names.get(step.element) ?? step.name;
  for (const entry of world.journal) {
    for (const [id, name] of Object.entries(entry.names)) entry.names[id] = names.get(id) ?? name;
  }
  if (world.sheet) {
    const offers = Object.values(world.sheet.offers).flatMap((byChoice) => Object.values(byChoice).flat());
    rename([world.sheet, ...offers, ...Object.values(world.sheet.lists).flat()], names);
  }
  return world;
}

/** @param {WorldsAnswer} answer */
export function tellListedNamesakesApart(answer) {
  for (const { elements } of answer.worlds) rename(elements, distinctNames(elements));
  return answer;
}
