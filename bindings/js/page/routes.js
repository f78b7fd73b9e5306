// Answers the workbench's requests as `rulekeeper serve` does, as far as players make them.

import { Refusal, RuleError } from "../src/index.js";
import { Failure } from "../web/core/failure.js";
import { drafts, rollDraft } from "./drafts.js";
import * as worlds from "./worlds.js";

/** @import { Project } from "../src/index.js" */
/** @import { ProjectAnswer } from "../web/types.js" */

/**
 * @typedef {object} Request
 * @property {string} title The project's name.
 * @property {Project} project In the language that was asked for.
 * @property {string} name That of the world, for a route that has one.
 * @property {any} given The body, or the query.
 */

/** The workbench's words that are not true without a server. */
const OWN_PHRASES = {
  "The server rolls {dice} for each value and logs every attempt.":
    "Each value is a roll of {dice}. Every attempt is logged.",
};

/** It rises when another tab has saved something. */
let revision = 0;
window.addEventListener("storage", () => (revision += 1));

/** @param {Request} request */
const elementOf = ({ project, name, given }) => worlds.open(project, name).element(given.element);
/** @param {Request} request */
const dropping = ({ given }) => ({ dropInvalid: given.dropInvalid === "true" });

/** @type {Record<string, (request: Request) => object>} */
const ROUTES = {
  "GET revision": () => ({ revision }),
  "GET project": describe,
  "GET source": source,
  "GET rolls": ({ given }) => ({ kept: drafts.get(given.framework) }),
  "POST rolls": ({ project, given }) => rollDraft(project, given),
  "POST check": check,
  "GET worlds": ({ project }) => ({ worlds: worlds.list(project) }),
  "GET worlds/*": ({ project, name, given }) => worlds.show(project, name, given.element),
  "GET worlds/*/version": ({ name }) => ({ version: worlds.versionOf(name) }),
  "GET worlds/*/explain": explain,
  "GET worlds/*/options": (request) => elementOf(request).options(request.given.slot, dropping(request)),
  "GET worlds/*/levels": (request) => ({
    alternatives: elementOf(request).levelAlternatives(Number(request.given.level), dropping(request)),
  }),
  "POST worlds/*/odds": odds,
  "POST worlds/*/elements": ({ project, name, given }) => worlds.create(project, name, given),
  "POST worlds/*/steps": ({ project, name, given }) => worlds.play(project, name, given),
};

/**
 * @param {Request} request
 * @returns {ProjectAnswer}
 */
function describe({ title, project }) {
  return {
    name: title,
    revision,
    loads: true,
    diagnostics: [],
    frameworks: project.frameworks.map((id) => project.framework(id)),
    templates: [...project.templates],
    hasGame: false,
    files: project.sources().map(({ path }) => path),
    layers: [...project.layers],
    language: project.language,
    languages: [...project.languages],
    phrases: { ...OWN_PHRASES, ...project.phrases() },
  };
}

/** @param {Request} request */
function source({ project, given: { path, layer } }) {
  const files = project.sources().reverse();
  const found = files.find((file) => file.path === path && (layer === undefined || file.layer === layer));
  if (!found) throw Failure.saying(404, "serve.not-found", `the project has no readable file \`${path}\``);
  return found;
}

/** @param {Request} request */
function check({ project, given: { world, element, framework, inputs } }) {
  if (world) return worlds.open(project, world).element(element).check(inputs);
  return project.newWorld().check(framework, inputs, { poolRolls: drafts.get(framework)?.rolls });
}

/** @param {Request} request */
function explain(request) {
  const { row, field } = request.given;
  return (row === undefined ? elementOf(request) : elementOf(request).row(row)).explain(field);
}

/** @param {Request} request */
function odds({ project, name, given: { element, action, parameters, choose, ...options } }) {
  return worlds
    .open(project, name)
    .element(element)
    .odds(action, { ...parameters, ...choose }, options);
}

/**
 * The pages read every number as a float, so an integer that none can hold goes as its digits.
 * @param {number} status
 * @param {object} body
 */
function respond(status, body) {
  return new Response(
    JSON.stringify(body, (_key, value) => (typeof value === "bigint" ? String(value) : value)),
    { status },
  );
}

/**
 * @param {unknown} error
 * @returns {Response}
 */
function rejection(error) {
  if (error instanceof Failure) return respond(error.status, { diagnostics: error.diagnostics });
  if (error instanceof Refusal) return respond(422, { ...error, refusal: error.code });
  if (error instanceof RuleError) return respond(422, { ...error });
  // What a player has typed may be nothing that the rules can take, such as a number beyond 2^53.
  return rejection(Failure.saying(400, "serve.request", error instanceof Error ? error.message : String(error)));
}

/**
 * @param {string} title
 * @param {Project} original
 * @returns {(route: string, options: RequestInit) => Promise<Response>}
 */
export function responder(title, original) {
  const translations = new Map([["", original]]);
  /** @param {string} language */
  function inLanguage(language) {
    if (!original.languages.includes(language)) return original;
    const project = translations.get(language) ?? original.inLanguage(language);
    translations.set(language, project);
    return project;
  }

  return async (route, { method = "GET", headers, body }) => {
    try {
      const [path = "", query] = route.split("?");
      const [first, name, ...rest] = path.split("/");
      const handler = ROUTES[`${method} ${name === undefined ? first : [first, "*", ...rest].join("/")}`];
      if (!handler) throw Failure.saying(404, "serve.not-found", `there is nothing at \`${path}\``);
      const project = inLanguage(decodeURIComponent(new Headers(headers).get("Rulekeeper-Locale") ?? ""));
      const given = body ? JSON.parse(String(body)) : Object.fromEntries(new URLSearchParams(query));
      return respond(200, handler({ title, project, name: decodeURIComponent(name ?? ""), given }));
    } catch (error) {
      return rejection(error);
    }
  };
}
