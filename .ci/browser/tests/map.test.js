// The Game page's map.

import assert from "node:assert/strict";
import { test } from "node:test";
import { button, card, control, sees, workbench } from "./workbench.js";

const HOOK = "../game/qvs/rules/qvs/hooks/marks.rhai";
const MARKUP = "<img src=x>&amp;";

const stage = (page) => page.getByRole("application", { name: "Star map" });
const layer = (page, kind) => stage(page).locator(`path[data-kind="${kind}"]`);
const entries = (page) => page.getByRole("list", { name: "Features" }).getByRole("button");
const viewOf = (page) => page.locator(".map-buttons [role=status]").textContent();
const playerButton = (page, name) => page.getByRole("group", { name: "Players" }).getByRole("button", { name });

/** Each shape of a path starts with an absolute move. */
const shapes = (paths) => paths.evaluateAll((all) => all.flatMap((path) => path.getAttribute("d").match(/M/g)).length);

const feature = (kind, id, x, y, more) => ({ kind, id, name: "", owner: 0, x, y, radius: 0, end: null, ...more });

/** Opens a game whose map is the given one, for tests that need to know where everything is. */
async function openWith(t, map, options) {
  const { open, address } = await workbench(t, null, { game: true, ...options });
  const game = await (await fetch(`${address()}/api/game`)).json();
  const page = await open("odds");
  await page.route("**/api/game", (route) => route.fulfill({ json: { ...game, map: { ...game.map, ...map } } }));
  await page.getByRole("link", { name: "Game" }).click();
  await card(page, "Map").waitFor();
  return page;
}

/** Where a point of space is on the screen, in a fitted map that wraps around from 1000 to 3000. */
async function onScreen(page, x, y) {
  await stage(page).scrollIntoViewIfNeeded();
  const frame = await page.locator(".map-edge").boundingBox();
  return [frame.x + ((x - 1000) / 2000) * frame.width, frame.y + ((3000 - y) / 2000) * frame.height];
}

const SMALL = {
  wraparound: [1000, 1000, 3000, 3000],
  features: [
    feature("minefield", 1, 1020, 1020, { owner: 2, radius: 150 }),
    feature("web", 2, 2500, 1500, { owner: 7, radius: 50 }),
    feature("wormhole", 1, 1300, 2000, { end: [2700, 2300] }),
    feature("base", 5, 1500, 2800, { name: "North", owner: 1 }),
    feature("planet", 6, 2100, 2050, { name: "Middle" }),
    feature("ship", 17, 1500, 2800, { name: "Visitor", owner: 2 }),
    feature("ship", 170, 3200, 1800, { name: "Stray", owner: 12 }),
  ],
};

test("the map and the notes show what a script does, as text, and keep their view when it changes", async (t) => {
  const { open, write, address } = await workbench(t, null, { game: true });
  const script = (name) => `fn after_missions(game) {
    qvs.lay_minefield(#{ x: 1500, y: 1500, owner: 7, units: 2500, web: true });
    qvs.create_wormhole(#{ start_x: 1200, start_y: 1300, end_x: 2600, end_y: 2700, mass: 5000 });
    qvs.create_ufo(#{ name: "Comet", x: 2000, y: 2500 });
    qvs.report(1, "object", #{ id: 2001, x: 1800, y: 1700, name: "${name}" });
  }`;
  write(HOOK, script(MARKUP));
  write("../game/pconfig.src", "% PHOST\nNumShips = 500\nAllowWormholes = No\n");
  const page = await open("game");
  await sees(card(page, "Notes for the host"), "A script has changed");

  const { map } = await (await fetch(`${address()}/api/game`)).json();
  const labels = {
    planet: "Planets",
    base: "Planets with a base",
    ship: "Ships",
    minefield: "Minefields",
    web: "Webs",
    ionStorm: "Ion storms",
    wormhole: "Wormholes",
    ufo: "Ufos",
    object: "Objects",
  };
  for (const [kind, label] of Object.entries(labels)) {
    const own = map.features.filter((each) => each.kind === kind);
    const places = new Set(own.map(({ x, y }) => `${x} ${y}`));
    assert((await shapes(layer(page, kind))) >= places.size, kind);
    await page.getByRole("checkbox", { name: `${label} ${own.length}`, exact: true }).uncheck();
    assert.equal(await layer(page, kind).count(), 0, kind);
  }

  await control(page, "Find").fill("object");
  assert.deepEqual(await entries(page).allTextContents(), [
    `Object #2001 ${MARKUP} No owner, at (1800, 1700), radius 5 ly`,
  ]);
  await entries(page).click();
  assert(await page.getByRole("checkbox", { name: "Objects" }).isChecked());
  assert.equal(await page.locator("main img").count(), 0);

  write(HOOK, script("Gate"));
  await sees(entries(page), "Object #2001 Gate");
  assert.equal(await viewOf(page), "500 ly wide, at (1800, 1700)");
  assert.equal(await layer(page, "ship").count(), 0);
});

test("a click lists all that is at a place, with y upward and across a wrapped edge", async (t) => {
  const page = await openWith(t, SMALL);
  const listedAt = async (x, y) => {
    await page.mouse.click(...(await onScreen(page, x, y)));
    return entries(page).allTextContents();
  };
  assert.deepEqual(await listedAt(1510, 2790), [
    "Base #5 North Player 1, at (1500, 2800)",
    "Ship #17 Visitor Player 2, at (1500, 2800)",
  ]);
  const [x, y] = await onScreen(page, 1500, 2800);
  const base = await layer(page, "base").boundingBox();
  assert(Math.hypot(base.x + base.width / 2 - x, base.y + base.height / 2 - y) < 2);

  assert.equal(await shapes(layer(page, "minefield")), 4);
  assert.equal(await shapes(layer(page, "web")), 1);
  assert.deepEqual(await listedAt(2970, 2970), ["Minefield #1 Player 2, at (1020, 1020), radius 150 ly"]);
  assert.deepEqual(await listedAt(2700, 2300), ["Wormhole #1 No owner, at (1300, 2000) to (2700, 2300)"]);
  assert.deepEqual(await listedAt(1200, 1800), ["Ship #170 Stray Player 12, at (3200, 1800)"]);
  assert.deepEqual(await listedAt(2000, 1400), []);
  await sees(page, "Nothing at");

  for (const [query, count] of Object.entries({ 17: 1, "#17": 1, "SHIP 17": 1, ship: 2, "planet 5": 1, "(": 0 })) {
    await control(page, "Find").fill(query);
    assert.equal(await entries(page).count(), count, query);
  }
});

test("keys, buttons and the mouse zoom and move the map", async (t) => {
  const page = await openWith(t, SMALL);
  const whole = "2100 ly wide, at (2000, 2000)";
  assert.equal(await viewOf(page), whole);
  assert(await button(page, "Zoom out").isDisabled());

  for (const key of ["+", "ArrowRight", "ArrowRight", "ArrowUp", "Enter"]) await stage(page).press(key);
  assert.equal(await viewOf(page), "1050 ly wide, at (2105, 2053)");
  await sees(page.locator(".map-finder").getByRole("status"), "Planet #6 Middle");
  await stage(page).press("0");
  assert.equal(await viewOf(page), whole);

  await button(page, "Zoom in").dblclick();
  await button(page, "Move down").click();
  assert.equal(await viewOf(page), "525 ly wide, at (2000, 1869)");
  await button(page, "Fit").click();

  const [x, y] = await onScreen(page, 2100, 2050);
  await page.mouse.move(x, y);
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -100);
  await page.keyboard.up("Control");
  await sees(page, "1485 ly wide");
  await stage(page).press("Escape");
  await page.mouse.down();
  await page.mouse.move(x + 80, y + 40, { steps: 4 });
  await page.mouse.up();
  const planet = await layer(page, "planet").boundingBox();
  assert(Math.hypot(planet.x + planet.width / 2 - x - 80, planet.y + planet.height / 2 - y - 40) < 2);
  assert.equal(await entries(page).count(), 0);
});

test("a player can be singled out, and has a colour of their own in both themes", async (t) => {
  const playerNames = Array.from({ length: 11 }, (_, index) => `${MARKUP.repeat(2)} ${index + 1}.`);
  const features = playerNames.map((name, at) => feature("planet", at + 1, 100 * at, 0, { name, owner: at + 1 }));
  const page = await openWith(t, { playerNames, features }, { viewport: { width: 360, height: 740 } });
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    const fills = await layer(page, "planet").evaluateAll((all) => all.map((path) => getComputedStyle(path).fill));
    assert.equal(new Set(fills).size, 11);
  }
  await playerButton(page, playerNames[2]).click();
  assert.equal(await stage(page).locator(".map-marks:not(.is-faded)").getAttribute("data-owner"), "3");
  assert.deepEqual(await page.locator(".map-names text").allTextContents(), [playerNames[2]]);
  await page.getByRole("checkbox", { name: "Planets 1", exact: true }).waitFor();
  await page.getByRole("button", { pressed: true }).click();
  assert.equal(await page.locator(".is-faded, main img").count(), 0);
  assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});

test("a game with nothing in space says so", async (t) => {
  await sees(await openWith(t, { features: [] }), "There is nothing in this game's space.");
});

test("the largest game is drawn whole with few elements", async (t) => {
  const many = (kind, count, radius) =>
    Array.from({ length: count }, (_, at) =>
      feature(kind, at + 1, 1000 + ((at * 761) % 1999), 1000 + ((at * 337) % 1987), { owner: 1 + (at % 11), radius }),
    );
  const features = [...many("minefield", 10_000, 40), ...many("planet", 500, 0), ...many("ship", 999, 0)];
  const page = await openWith(t, { features });
  assert.equal(await shapes(stage(page).locator("[data-kind]")), features.length);
  await control(page, "Find").fill("minefield");
  await sees(page, "10000 features found. These are the first 50.");
  assert((await card(page, "Map").locator("*").count()) < 1000);
  await entries(page).first().click();
  assert((await shapes(layer(page, "minefield"))) < 1500);
});
