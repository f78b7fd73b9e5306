// The saved worlds, as the workbench's routes show and change them.

import { RulekeeperError } from "../src/index.js";
import { Failure } from "../web/core/failure.js";
import { drafts } from "./drafts.js";
import { Shelf } from "./storage.js";

/** @import { Arguments, Command, Project, World } from "../src/index.js" */
/** @import { DiagnosticView, ListedWorld, WorldAnswer } from "../web/types.js" */

/** @type {Shelf<{version: string, text: string}>} */
const shelf = new Shelf("world");

/** @type {{name: string, version: string, world: World} | null} The last one used, which saves opening it again. */
let latest = null;

/** @param {string} name */
function saved(name) {
  const found = shelf.get(name);
  if (!found) throw Failure.saying(404, "serve.not-found", `there is no world \`${name}\``);
  return found;
}

/** @param {string} name */
export function versionOf(name) {
  return saved(name).version;
}

/**
 * @param {Project} project
 * @param {string} name
 */
export function open(project, name) {
  const { version, text } = saved(name);
  if (latest?.name !== name || latest.version !== version || latest.world.project !== project) {
    latest = { name, version, world: project.openWorld(text) };
  }
  return latest.world;
}

/**
 * Opens it only as the sender has seen it, since another tab may have changed it.
 * @param {Project} project
 * @param {string} name
 * @param {string | null} version Without one, the world is new.
 */
function openVersion(project, name, version) {
  if ((shelf.get(name)?.version ?? null) === version)
    return version === null ? project.newWorld() : open(project, name);
  const message = version === null ? `there already is a world \`${name}\`` : `\`${name}\` has been changed elsewhere`;
  throw Failure.saying(409, "serve.conflict", message);
}

/**
 * @param {string} name
 * @param {World} world
 */
function save(name, world) {
  // If the browser has no room, the world in memory is ahead of the saved one.
  latest = null;
  const version = crypto.getRandomValues(new Uint32Array(2)).join("-");
  shelf.set(name, { version, text: world.save() });
  latest = { name, version, world };
}

/**
 * If a change has deleted the element, the answer shows the first.
 * @param {string} name
 * @param {World} world
 * @param {string | undefined} element
 * @param {DiagnosticView[]} [warnings]
 * @returns {WorldAnswer}
 */
function answer(name, world, element, warnings = []) {
  const shown = world.elements.find(({ id }) => id === element);
  return { name, version: versionOf(name), ...world.view(shown), warnings };
}

/**
 * @param {Project} project
 * @returns {ListedWorld[]}
 */
export function list(project) {
  return shelf.names().map((name) => {
    try {
      const { elements } = open(project, name);
      return {
        name,
        elements: elements.map((it) => ({ id: it.id, name: it.name, framework: it.framework })),
        diagnostics: [],
      };
    } catch (error) {
      if (!(error instanceof RulekeeperError || error instanceof Failure)) throw error;
      return { name, elements: [], diagnostics: error.diagnostics };
    }
  });
}

/**
 * @param {Project} project
 * @param {string} name
 * @param {string | undefined} element
 */
export function show(project, name, element) {
  const world = open(project, name);
  if (element !== undefined && !world.elements.some(({ id }) => id === element)) {
    throw Failure.saying(404, "reference.element", `the world has no element \`${element}\``);
  }
  return answer(name, world, element);
}

/**
 * @param {Project} project
 * @param {string} name
 * @param {{version: string | null, framework: string, inputs: Arguments}} request
 */
export function create(project, name, { version, framework, inputs }) {
  const world = openVersion(project, name, version);
  const { rolledPools } = world.check(framework, inputs);
  const rolls = Object.entries(drafts.get(framework)?.rolls ?? {}).filter(([pool]) => rolledPools.includes(pool));
  const { id } = world.create(framework, inputs, rolls.length > 0 ? { poolRolls: Object.fromEntries(rolls) } : {});
  save(name, world);
  drafts.delete(framework);
  return answer(name, world, id);
}

/**
 * @param {Project} project
 * @param {string} name
 * @param {{version: string, step: Command & {element?: string}, typed?: number[], show?: string}} request
 */
export function play(project, name, { version, step, typed, show: shown }) {
  const world = openVersion(project, name, version);
  const { warnings } = world.execute({ ...step, rolls: typed ?? undefined });
  save(name, world);
  return answer(name, world, shown ?? step.element, warnings);
}
