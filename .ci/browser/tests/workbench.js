// Gives each test a project, a server and a browser context of its own.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { after, before } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const { RULEKEEPER, CHROMIUM } = process.env;
assert(RULEKEEPER && CHROMIUM, "set RULEKEEPER and CHROMIUM, or use .ci/browser/run");

/** Only a failing test waits this long. */
const PATIENCE_MS = 60_000;

/** A small game that has every feature of play. It is no template, so it is copied. */
const ARENA = fileURLToPath(new URL("../../../tests/fixtures/arena", import.meta.url));

let browser;
before(async () => {
  browser = await chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
});
after(() => browser.close());

async function serve(project, flags) {
  const child = spawn(RULEKEEPER, ["serve", ...flags], { cwd: project, stdio: ["ignore", "pipe", "pipe"] });
  let complaints = "";
  child.stderr.on("data", (chunk) => (complaints += chunk));
  const exited = once(child, "close");
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), exited]);
  const url = /http:\S+$/.exec(line)?.[0];
  assert(url, `the server did not start: ${complaints}`);
  return { url: new URL(url), stop: () => (child.kill(), exited) };
}

/**
 * Without a template there is no project, but only the game. With `addOn`, the project lies over the template: over the
 * `"shipped"` set, or over a copy in the `"folder"` `../base`. The test fails if any of its pages throws, logs an error,
 * or breaks the content security policy.
 */
export async function workbench(t, template, options = {}) {
  const { game = false, addOn = null, locale = null, viewport = { width: 1280, height: 900 } } = options;
  const folder = mkdtempSync(join(tmpdir(), "rulekeeper-"));
  const project = join(folder, "project");
  const init = (...words) => execFileSync(RULEKEEPER, ["init", ...words], { cwd: folder });
  if (addOn === "folder") init("base", "--template", template);
  if (addOn) init("project", "--uses", addOn === "folder" ? "../base" : template);
  else if (template === "arena") cpSync(ARENA, project, { recursive: true });
  else if (template) init("project", "--template", template);
  else mkdirSync(project);
  const run = (...words) => execFileSync(RULEKEEPER, words, { cwd: project, encoding: "utf8" });
  const flags = game ? ["--game", join(folder, "game")] : [];
  if (game) run("qvs", "demo", join(folder, "game"));

  if (template) flags.push("--project", project);
  if (locale) flags.push("--locale", locale);

  let server = await serve(project, ["--port", "0", ...flags]);
  const context = await browser.newContext({ viewport });
  context.setDefaultTimeout(PATIENCE_MS);
  const errors = [];
  context.on("weberror", (error) => errors.push(error.error().stack));
  context.on("console", (message) => {
    // Chromium logs each refused request, and refusals are what some tests are about.
    const isRefusal = message.text().startsWith("Failed to load resource") && message.location().url.includes("/api/");
    if (message.type() === "error" && !isRefusal) errors.push(message.text());
  });
  context.on(
    "response",
    (response) => response.status() >= 500 && errors.push(`${response.status()} from ${response.url()}`),
  );
  await context.addInitScript(() =>
    document.addEventListener("securitypolicyviolation", (event) => console.error(`CSP: ${event.violatedDirective}`)),
  );
  t.after(async () => {
    await context.close();
    await server.stop();
    rmSync(folder, { recursive: true });
    assert.deepEqual(errors, []);
  });

  async function post(route, body) {
    const response = await fetch(`${server.url.origin}/api/${route}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
    });
    assert(response.ok, await response.text());
  }

  return {
    run,
    async open(route = "") {
      const page = await context.newPage();
      await page.goto(`${server.url.origin}/#/${route}`);
      return page;
    },
    /** Saves an element without the form, for tests that are about something else. */
    async create(world, framework, inputs) {
      const { version = null } = await (await fetch(`${server.url.origin}/api/worlds/${world}`)).json();
      await post(`worlds/${world}/elements`, { version, framework, inputs });
    },
    /** Gives a function that puts the file back. */
    replaceIn(path, from, to) {
      const file = join(project, path);
      const text = readFileSync(file, "utf8");
      assert(text.includes(from), `${path} lacks ${from}`);
      writeFileSync(file, text.replace(from, to));
      return () => writeFileSync(file, text);
    },
    /** `path` leads from the project, so the game is at `../game`. */
    write(path, contents) {
      mkdirSync(dirname(join(project, path)), { recursive: true });
      writeFileSync(join(project, path), contents);
    },
    read: (path) => readFileSync(join(project, path), "utf8"),
    remove: (path) => rmSync(join(project, path)),
    /** Plays a step without the page. */
    async play(world, step) {
      const { version } = await (await fetch(`${server.url.origin}/api/worlds/${world}`)).json();
      await post(`worlds/${world}/steps`, { version, step });
    },
    address: () => server.url.origin,
    stop: () => server.stop(),
    async restart() {
      server = await serve(project, ["--port", server.url.port, ...flags]);
    },
  };
}

export const ANSA = { name: "Ansa", might: 3, wit: 2, grace: 5 };
export const ILSE = { name: "Ilse", str: 15, dex: 13, con: 14, int: 8, wis: 12, cha: 10 };

export const HAULER = { name: "Tove", method: "manual", brawn: 60, stamina: 60, agility: 50, wits: 50, nerve: 50 };

export const button = (within, name) => within.getByRole("button", { name, exact: true });
/** Its name goes on with the step that it would take. */
export const undoButton = (page) => page.locator(".undo-buttons button").first();
export const redoButton = (page) => page.locator(".undo-buttons button").last();
export const control = (within, label) => within.getByLabel(label, { exact: true });
export const card = (page, name) => page.locator(`.card[aria-label="${name}"]`);
export const heading = (page, name) => page.getByRole("heading", { name, exact: true, level: 1 });
export const sees = (within, text) => within.getByText(text).first().waitFor();

/** Answers the open dialog by its labels and submits it. */
export async function answer(page, answers = {}) {
  const dialog = page.getByRole("dialog");
  for (const [label, value] of Object.entries(answers)) {
    const field = control(dialog, label);
    if (await field.evaluate((element) => element.tagName === "SELECT")) await field.selectOption({ label: value });
    else await field.fill(value);
  }
  await dialog.locator("button.primary").click();
}

/** Opens a dialog by its button, answers it, and waits until it has been accepted. */
export async function ask(page, opener, answers) {
  await page.getByRole("button", { name: opener, exact: true }).click();
  await answer(page, answers);
  await page.getByRole("dialog").waitFor({ state: "hidden" });
}

export const offered = (within, label) => control(within, label).locator("option").allTextContents();

export const unfold = (page, name) => card(page, name).locator("> summary").click();
