import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { extname, join } from "node:path";
import { after, before, test } from "node:test";
import { Project } from "rulekeeper";
import { ARENA, folderWith, PACKAGE, REPOSITORY, toySources, within } from "./helpers.js";
import { OVERFLOWING, STOPPED } from "./runaways.js";

const { chromium } = createRequire(join(REPOSITORY, ".ci/browser/"))("playwright-core");
const PUBLISH = join(PACKAGE, "page/publish.js");
const MEDIA = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

let browser;
before(async () => {
  assert(process.env.CHROMIUM, "set CHROMIUM to the browser's path");
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
});
after(() => browser.close());

/** Publishes a project below the root of a site that serves only files. The test fails if a page logs an error. */
async function site(t, project) {
  const root = folderWith(t);
  execFileSync(process.execPath, [PUBLISH, project, join(root, "games/mine")]);
  const server = createServer((request, response) => {
    const file = join(root, new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html"));
    if (!existsSync(file)) return void response.writeHead(404).end();
    response.writeHead(200, { "Content-Type": MEDIA[extname(file)] ?? "text/plain" }).end(readFileSync(file));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const context = await browser.newContext({ viewport: { width: 1280, height: 900 } });
  // Only a failing test waits this long.
  context.setDefaultTimeout(60_000);
  const errors = [];
  context.on("weberror", (error) => errors.push(error.error().stack));
  context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  t.after(async () => {
    await context.close();
    server.close();
    assert.deepEqual(errors, []);
  });
  return async (route = "") => {
    const page = await context.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/games/mine/#/${route}`);
    return page;
  };
}

const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();
const shows = (scope, text) => scope.getByText(text).first().waitFor();
const hasValue = (page, name) => page.getByRole("button", { name, exact: true }).waitFor();
const field = (scope, label) => scope.getByLabel(label, { exact: true });

/** Opens a dialog, chooses in it, and waits until it has been accepted. */
async function decide(page, opener, label, choice) {
  await press(page, opener);
  const dialog = page.getByRole("dialog");
  await field(dialog, label).selectOption({ label: choice });
  await dialog.locator("button.primary").click();
  await dialog.waitFor({ state: "hidden" });
}

async function createNamed(page, name) {
  await field(page, "Name").fill(name);
  await press(page, "Create");
  await page.getByRole("heading", { name, level: 1, exact: true }).waitFor();
}

const savedWorlds = (page) =>
  page.evaluate(() =>
    Object.values(localStorage).flatMap((item) => (item.startsWith("{") ? (JSON.parse(item).text ?? []) : [])),
  );

test("a character is built, levelled and explained, and is still there after a reload", async (t) => {
  const page = await (await site(t, "srd5"))("new?framework=srd5");
  await createNamed(page, "Ida <b>&</b>");
  await decide(page, /^Race pick/, "Race", "Human");
  await decide(page, "Level up", "Class", "Fighter");
  await page.reload();
  await hasValue(page, "Hit points 12");
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });
  await press(page, "Hit points 12");
  await shows(page, /\.rhai:\d+/);
  assert.equal(await page.locator("main b").count(), 0);
  assert.deepEqual(await page.locator("header nav a").allTextContents(), ["Play"]);

  const [text] = await savedWorlds(page);
  assert.equal(Project.shipped("srd5").openWorld(text).elements[0].get("max_hp"), 12);
});

test("rolls outlast a reload, a refusal is shown, and the language can be changed", async (t) => {
  const page = await (await site(t, "keeper"))("new?framework=keeper");
  await field(page, "Traits by").selectOption("roll");
  await press(page, "Roll values");
  await hasValue(page, "Reroll all");
  const totals = await page.locator(".rolls strong").allTextContents();
  await page.reload();
  await field(page, "Traits by").selectOption("roll");
  await hasValue(page, "Reroll all");
  assert.deepEqual(await page.locator(".rolls strong").allTextContents(), totals);
  await shows(page, "Every attempt is logged.");
  await createNamed(page, "Oda");
  await hasValue(page, `Might ${totals[0]}`);

  await press(page, "Brace for the next blow");
  await page.locator(".journal > li").waitFor();
  await page.getByRole("button", { name: "Brace for the next blow", exact: true }).press("Enter");
  await shows(page, "Oda is braced already");
  await page.locator("header select").selectOption("de");
  await page.getByRole("link", { name: "Spielen" }).waitFor();
});

test("an author's project is played with its layers, questions, odds and undo, and a second tab follows", async (t) => {
  const folder = folderWith(t, {
    "house/rulekeeper.json": '{ "name": "house", "uses": ["../arena"] }',
    "house/frameworks/house.json":
      '{ "extends": "fighter", "inputs": { "luck": { "label": "Luck", "defaultValue": 7 } } }',
  });
  cpSync(ARENA, join(folder, "arena"), { recursive: true });
  const open = await site(t, join(folder, "house"));
  const page = await open("new?framework=fighter");
  await createNamed(page, "Ida");
  await hasValue(page, "Luck 7");
  const other = await open("sheet?world=Ida");
  await hasValue(other, "Luck 7");

  await press(page, "Gamble");
  for (const answer of ["3", "1", "Ida"]) await press(page.locator("#prompt"), answer);
  await shows(other.locator(".journal"), "Rolled 3d6");
  await other.locator(".undo-buttons button").first().click();
  await page.locator(".journal").getByText("Rolled 3d6").waitFor({ state: "detached" });

  await press(page, "Take damage");
  await field(page.getByRole("dialog"), "Amount").fill("3");
  await press(page.getByRole("dialog"), "Odds");
  await page.getByRole("img", { name: "17: 100.00% (1/1)" }).waitFor();
});

test("a step that the browser has no room for is not taken", async (t) => {
  const page = await (await site(t, ARENA))("new?framework=fighter");
  await createNamed(page, "Ida");
  const kept = await savedWorlds(page);
  await page.evaluate(() => {
    for (let size = 1 << 22; size > 0; size >>= 1) {
      try {
        localStorage.setItem(`filler ${size}`, "x".repeat(size));
      } catch {
        // A smaller piece may still fit.
      }
    }
  });
  await press(page, "Brace");
  await shows(page, "the browser cannot keep");
  assert.deepEqual(await savedWorlds(page), kept);
});

test("no runaway rule breaks the module in the browser", async (t) => {
  const page = await (await site(t, "keeper"))();
  await shows(page, "Nothing is saved yet");
  const overflowing = Object.values(OVERFLOWING).map((rules) => [rules, "limit.nesting", true]);
  for (const [rules, code, restarts = false] of [...overflowing, ...Object.values(STOPPED)]) {
    const outcome = await page.evaluate(async (sources) => {
      const { Project: InBrowser } = await import("./rulekeeper/src/browser.js");
      try {
        return InBrowser.fromSources(sources, { limits: { time: null } })
          .newWorld()
          .create("toy")
          .get("x");
      } catch (error) {
        return [error.code, error.cause !== undefined];
      }
    }, toySources(rules));
    assert.deepEqual(outcome, [code, restarts], rules.slice(0, 80));
  }
  await page.getByRole("link", { name: /^Keeper/ }).click();
  await createNamed(page, "Oda");
});

test("no page is written for rules with errors, or over somebody's own", (t) => {
  const folder = folderWith(t, { ...within("broken", toySources("fn x(self) { 1 + }")), "home/index.html": "mine" });
  const publish = (...words) => spawnSync(process.execPath, [PUBLISH, ...words], { cwd: folder, encoding: "utf8" });
  const broken = publish("broken", "site");
  assert.deepEqual([broken.status, existsSync(join(folder, "site"))], [1, false]);
  assert.match(broken.stderr, /^rules\/toy\.rhai:1:/);
  assert.deepEqual(
    [publish("keeper", "home").status, readFileSync(join(folder, "home/index.html"), "utf8")],
    [2, "mine"],
  );
  assert.deepEqual([publish("keeper", "site").status, publish("heist", "site").status, publish().status], [0, 0, 2]);
});
