import assert from "node:assert/strict";
import { test } from "node:test";
import { ANSA, button, card, control, heading, ILSE, sees, workbench } from "./workbench.js";

const valuesOf = (page, labels) => Promise.all(labels.map((label) => control(page, label).inputValue()));

test("a keeper is rolled by the server, assigned by the player, and created", async (t) => {
  const { open, run } = await workbench(t, "keeper");
  const page = await open();
  await card(page, "Create").getByRole("link", { name: "Keeper" }).click();
  await control(page, "Name").fill("Ansa");
  await control(page, "Traits by").selectOption("roll");
  assert.equal(await control(page, "Might").count(), 0);
  await button(page, "Create").click();
  await sees(page, "Roll the values first.");

  await button(page, "Roll values").click();
  await button(page, "Reroll all").waitFor();
  const rerolled = page.waitForResponse("**/api/rolls");
  await button(page, "Reroll all").click();
  const totals = (await (await rerolled).json()).rolls.traits.map(({ total }) => String(total));
  await sees(page, "Log of 2 attempts");
  assert.deepEqual(await page.locator(".rolls strong").allTextContents(), totals);

  await control(page, "Might").selectOption(totals[2]);
  const assigned = await valuesOf(page, ["Might", "Wit", "Grace"]);
  assert.equal(assigned[0], totals[2]);
  assert.deepEqual([...assigned].sort(), [...totals].sort());
  await button(page, "Create").click();
  await heading(page, "Ansa").waitFor();
  await button(page, `Might ${totals[2]}`).waitFor();
  assert.equal(JSON.parse(run("show", "saves/Ansa.json", "--format", "json")).values.might, Number(totals[2]));

  await page.getByRole("link", { name: "Edit" }).click();
  await control(page, "Grace").selectOption(assigned[0]);
  assert.equal(await button(page, "Reroll all").count(), 0);
  await button(page, "Save").click();
  await button(page, `Grace ${assigned[0]}`).waitFor();
});

test("points left follow the typing, and problems stand beside their inputs", async (t) => {
  const page = await (await workbench(t, "keeper")).open("new?framework=keeper");
  const traits = card(page, "Traits");
  await sees(traits, "8 of 8 points left");
  await button(page, "Raise Wit").click();
  await sees(traits, "7 of 8 points left");
  await control(page, "Might").fill("6");
  await sees(traits, "1 point over the budget of 8");
  await traits.locator(".problem").waitFor();

  await button(page, "Create").click();
  await page.locator("#input-name[aria-invalid]:focus").waitFor();
  await control(page, "Name").fill("Ansa");
  await button(page, "Lower Wit").click();
  await button(page, "Create").click();
  await button(page, "Might 6").waitFor();
});

test("choosing a value of the standard array that is taken swaps the two", async (t) => {
  const page = await (await workbench(t, "srd5")).open("new?framework=srd5");
  await control(page, "Charisma").selectOption("15");
  assert.deepEqual(await valuesOf(page, ["Strength", "Dexterity", "Charisma"]), ["8", "14", "15"]);
});

test("a name with markup in it stays text", async (t) => {
  const name = "<img src=x><b>Ansa</b> & co";
  const page = await (await workbench(t, "keeper")).open("new?framework=keeper");
  const isText = async () =>
    assert.equal(await page.locator("main img, main b, .notices img, .notices b, dialog img, dialog b").count(), 0);
  await control(page, "Name").fill(name);
  await button(page, "Create").click();
  await heading(page, name).waitFor();
  await button(page, "Brace for the next blow").click();
  await sees(page.getByRole("status"), "Brace for the next blow");
  await button(page, "Brace for the next blow").click();
  await sees(page.getByRole("alert"), `${name} is braced already`);
  await isText();
  await page.getByRole("link", { name: "Play" }).click();
  await sees(card(page, "Saved worlds"), name);
  await isText();
});

test("a new world never replaces a saved one, but an element can join it", async (t) => {
  const { open, create } = await workbench(t, "keeper");
  await create("Coast", "keeper", ANSA);
  const page = await open("new?framework=keeper");
  await control(page, "Name").fill("Bo");
  await control(page, "World’s name").fill("Coast");
  await button(page, "Create").click();
  await sees(page.getByRole("alert"), "Not saved");
  await control(page, "Save in").selectOption("Coast");
  await button(page, "Create").click();
  await heading(page, "Bo").waitFor();
  await page.getByRole("link", { name: "Ansa" }).click();
  await heading(page, "Ansa").waitFor();
});

test("no page is wider than a phone", async (t) => {
  const { open, create } = await workbench(t, "srd5", { game: true, viewport: { width: 390, height: 800 } });
  await create("Keep", "srd5", { ...ILSE, name: "Ilse".repeat(20) });
  const pages = {
    "": ".worlds li",
    "new?framework=srd5": ".pool-inputs",
    "sheet?world=Keep": ".stats",
    "encounter?world=Keep": ".combatant",
    text: ".outputs",
    "odds?dice=30d20": ".chart",
    game: ".q-chart",
    "source?path=frameworks/srd5/srd5.json": ".source",
  };
  for (const [route, loaded] of Object.entries(pages)) {
    const page = await open(route);
    await page.locator(loaded).first().waitFor();
    assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), route);
    await page.close();
  }
});
