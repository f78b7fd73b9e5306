// Changes of a world: what is on offer, what one gesture does, and what the player is told.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  ANSA,
  answer,
  ask,
  button,
  card,
  control,
  HAULER,
  heading,
  ILSE,
  offered,
  sees,
  undoButton,
  unfold,
  workbench,
} from "./workbench.js";

const historyOf = (bench, world) => JSON.parse(bench.run("history", `saves/${world}.json`, "--format", "json")).journal;

test("a fight that somebody joins late is saved as a scenario that passes", async (t) => {
  const { open, create } = await workbench(t, "d100");
  await create("Ice", "d100", HAULER);
  await create("Ice", "d100", { ...HAULER, name: "Ulf" });
  const fight = await open("encounter?world=Ice");
  await button(fight, "Start fight").click();
  await sees(fight, "Round 1");
  await create("Ice", "d100", { ...HAULER, name: "Vik" });
  const page = await open("sheet?world=Ice");
  await ask(page, "Save as scenario");
  await page.getByRole("link", { name: "scenarios/played/ice.json" }).click();
  await sees(page.locator(".source"), '"Vik"');
  await sees(await open("scenarios?filter=played"), "1 passed, 0 failed");
});

test("only what keeps a build legal is on offer, and the rest says why not", async (t) => {
  const { open, create, play } = await workbench(t, "srd5");
  await create("Keep", "srd5", { ...ILSE, int: 12, wis: 8 });
  await play("Keep", { picks: { race: "human" } });
  await play("Keep", { levelUp: { class: "fighter" } });
  await play("Keep", { levelUp: { class: "wizard", hp: "average" } });
  const page = await open("sheet?world=Keep");
  const dialog = page.getByRole("dialog");
  await unfold(page, "Levels and choices");

  await button(page, "Change Race").click();
  await sees(dialog.getByRole("listitem").filter({ hasText: "Dwarf" }), /Level 2: .*13/);
  assert.deepEqual(await offered(dialog, "Race"), ["Leave open", "Gnome", "Human", "Tiefling"]);
  await answer(page, { Race: "Gnome" });
  await dialog.waitFor({ state: "hidden" });

  await button(page, "Change level 2").click();
  await sees(dialog.getByRole("listitem").filter({ hasText: "Cleric" }), /Level 2: .*13/);
  assert.deepEqual(await offered(dialog, "Class"), ["Barbarian", "Fighter", "Rogue", "Wizard"]);
  assert.deepEqual(await offered(dialog, "Hit points"), ["Average", "Roll"]);
});

test("a slow double click or a held key acts once, but a stepper takes every click", async (t) => {
  const bench = await workbench(t, "keeper");
  await bench.create("Coast", "keeper", ANSA);
  await bench.play("Coast", { action: "hurt", parameters: { amount: 1 } });
  await bench.play("Coast", { action: "hurt", parameters: { amount: 1 } });
  await bench.play("Coast", { action: "hurt", parameters: { amount: 1 } });
  const page = await bench.open("sheet?world=Coast");
  let changes = 0;
  page.on("request", (request) => (changes += Number(request.method() === "POST")));

  await undoButton(page).click();
  await button(page, "HP 10").waitFor();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await page.keyboard.down("Enter");
  await button(page, "HP 11").waitFor();
  await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  await button(page, "HP 11").click();
  await page.locator(".why .node").first().waitFor();
  assert.equal(changes, 2);
  assert.equal(historyOf(bench, "Coast").length, 1);

  const form = await bench.open("new?framework=keeper");
  await sees(form, "8 of 8 points left");
  await button(form, "Raise Wit").dblclick();
  assert.equal(await control(form, "Wit").inputValue(), "3");
});

test("undo says whose step it takes", async (t) => {
  const { open, create, play } = await workbench(t, "keeper");
  await create("Coast", "keeper", ANSA);
  await create("Coast", "keeper", { ...ANSA, name: "Bo" });
  await play("Coast", { element: "keeper-2", action: "hurt", parameters: { amount: 1 } });
  const page = await open("sheet?world=Coast");
  await button(page, "Undo Bo’s step: Take a blow").click();
  await sees(page.getByRole("status"), "Undone, Bo’s step: Take a blow");
});

test("rolls outlast a reload and a restart, until an element has used them", async (t) => {
  const { open, stop, restart } = await workbench(t, "keeper");
  const totalsOn = async (page) => {
    await button(page, "Reroll all").waitFor();
    return page.locator(".rolls li").allTextContents();
  };
  const first = await open("new?framework=keeper");
  await control(first, "Traits by").selectOption("roll");
  await button(first, "Roll values").click();
  const totals = await totalsOn(first);
  await control(first, "Name").fill("An");
  await first.reload();
  assert.deepEqual(await totalsOn(first), totals);
  assert.equal(await control(first, "Name").inputValue(), "An");
  await first.close();

  await stop();
  await restart();
  const page = await open("new?framework=keeper");
  assert.deepEqual(await totalsOn(page), totals);
  await control(page, "Name").fill("Ansa");
  await button(page, "Create").click();
  await heading(page, "Ansa").waitFor();
  const next = await open("new?framework=keeper");
  await control(next, "Traits by").selectOption("roll");
  await button(next, "Roll values").waitFor();
});

test("an edit's warning is shown before and after saving", async (t) => {
  const { open, create, play } = await workbench(t, "keeper");
  await create("Coast", "keeper", ANSA);
  await play("Coast", { action: "train", parameters: { trait: "might" } });
  const page = await open("edit?world=Coast");
  await sees(page, "points left");
  assert.equal(await page.getByText("Warning").count(), 0);
  await control(page, "Might").fill("2");
  await sees(page, "Might stays 4");
  await button(page, "Save").click();
  await heading(page, "Ansa").waitFor();
  await sees(page.getByRole("status"), "Might stays 4");
});

test("blank names, odd amounts, refusals and the history are in the player's words", async (t) => {
  const { open, create } = await workbench(t, "d100");
  await create("Ice", "d100", HAULER);
  for (const [route, save] of [
    ["new?framework=d100", "Create"],
    ["edit?world=Ice", "Save"],
  ]) {
    const form = await open(route);
    await control(form, "Name").fill("  ");
    await button(form, save).click();
    await sees(form, /^Name needs a value$/);
    await sees(form, "Not saved yet.");
  }

  const fight = await open("encounter?world=Ice");
  await control(fight, "Amount for Tove").fill("2.5");
  await button(fight, "Damage Tove").click();
  await sees(fight.getByRole("alert"), "Amount must be a whole number, not 2.5");

  const page = await open("sheet?world=Ice");
  await button(page, "Add to Gear").click();
  await answer(page, { Name: " ", "Weight of one": "2.5" });
  await sees(page.getByRole("dialog"), "Name needs a value");
  await sees(page.getByRole("dialog"), "Weight of one must be a whole number, not 2.5");
  await answer(page, { Name: "Rope", "Weight of one": "2" });
  await sees(card(page, "History"), /Gear gains .*Name Rope.*Weight of one 2/);
  await button(page, "Edit Rope").click();
  await answer(page, { Name: "" });
  await sees(page.getByRole("dialog"), "Name needs a value");
});

test("the history has names and labels, and no ids", async (t) => {
  const { open, create, play } = await workbench(t, "keeper");
  await create("Coast", "keeper", ANSA);
  await play("Coast", { action: "wear", choose: { charm: "iron-ring" } });
  await play("Coast", { action: "hurt", parameters: { amount: 2 } });
  await play("Coast", { action: "carve", parameters: { name: "Driftwood" } });
  await play("Coast", { action: "burn", choose: { charm: "charm-1" } });
  const history = card(await open("sheet?world=Coast"), "History");
  await sees(history, "Worn gains Iron Ring");
  await sees(history, "HP set to 10");
  await sees(history, /^Driftwood is gone$/);
  assert.doesNotMatch(await history.innerText(), /iron-ring|charm-1|keeper-1/);
});
