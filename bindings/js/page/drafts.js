// The rolls for elements that are still being filled in. They are kept, so that a reload is no free roll.

import { Shelf } from "./storage.js";

/** @import { Project } from "../src/index.js" */
/** @import { Draft } from "../web/types.js" */

const MOST_ATTEMPTS = 1000;

/** @type {Shelf<Draft>} There is at most one for each framework. */
export const drafts = new Shelf("rolls");

/**
 * @param {Project} project
 * @param {{framework: string, pool: string}} request
 */
export function rollDraft(project, { framework, pool }) {
  const rolls = project.newWorld().rollPool(framework, pool);
  const earlier = drafts.get(framework);
  const draft = {
    framework,
    draft: framework,
    rolls: { ...earlier?.rolls, [pool]: rolls },
    log: [...(earlier?.log ?? []), { pool, rolls }].slice(-MOST_ATTEMPTS),
  };
  drafts.set(framework, draft);
  return draft;
}
