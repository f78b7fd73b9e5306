import assert from "node:assert/strict";
import { test } from "node:test";
import { ANSA, button, card, control, sees, workbench } from "./workbench.js";

const EXTENSION = "frameworks/project/keeper.json";
const BASE_RULES = "../base/rules/keeper/keeper.rhai";
const WITH_USED = "Include the scenarios of the layers beneath";

test("an add-on's section is on the sheet, and an explanation leads through both layers", async (t) => {
  const { open, create, write, replaceIn } = await workbench(t, "keeper", { addOn: "shipped" });
  const section = { type: "section", label: "House rules", children: [{ type: "field", key: "project_bonus" }] };
  write("layouts/house.json", JSON.stringify(section));
  replaceIn(
    EXTENSION,
    '"overrides"',
    '"sections": [{ "frame": "sheet", "source": "layouts/house.json" }], "overrides"',
  );
  await create("Coast", "keeper", { ...ANSA, project_bonus: 2 });
  const page = await open("sheet?world=Coast");
  await button(card(page, "House rules"), "House bonus 2").waitFor();

  await button(page, "Guard 13").click();
  const own = page.locator(".why .node").first();
  await sees(own.locator(".excerpt"), "inherited(self)");
  assert.equal(await own.locator(".layer").count(), 0);
  await page.getByRole("button", { name: /parts of inherited guard/ }).click();
  const inherited = page.locator(".why .node", { hasText: "inherited guard" });
  await sees(inherited.locator(".excerpt"), "BASE_GUARD");
  await inherited.getByRole("link", { name: /^keeper keeper\.rhai:\d+$/ }).click();
  await sees(page.locator(".is-target"), "fn guard(self)");
  assert.equal(await page.locator(".subtitle").textContent(), "keeper rules/keeper/keeper.rhai");
});

test("a change in a used folder reaches the open sheet, and its errors name the layer", async (t) => {
  const { open, create, replaceIn } = await workbench(t, "keeper", { addOn: "folder" });
  await create("Coast", "keeper", ANSA);
  const page = await open("sheet?world=Coast");
  await button(page, "Guard 11").waitFor();
  replaceIn(BASE_RULES, "BASE_GUARD = 10", "BASE_GUARD = 20");
  await button(page, "Guard 21").waitFor();
  replaceIn(BASE_RULES, "current + self.mod_might", "current + * 2");
  await page
    .getByRole("alert")
    .getByRole("link", { name: /^base rules\/keeper\/keeper\.rhai:\d+$/ })
    .click();
  await page.locator(".is-target .diagnostic").waitFor();
});

test("two layers' files at one path each show their own text and findings", async (t) => {
  const { open, write } = await workbench(t, "keeper", { addOn: "folder" });
  write("../base/locales/de.json", '{ "keeper.name": "Unten",\n  "charm.name": 1 }');
  write("locales/de.json", '{ "keeper.name": 2,\n  "charm.name": "Oben" }');
  const page = await open("problems");
  for (const [place, text] of [
    ["base locales/de.json:2", "Unten"],
    ["locales/de.json:1", "Oben"],
  ]) {
    await page.getByRole("link", { name: place, exact: true }).click();
    await sees(page.locator(".source"), text);
    await page.locator(".is-target .diagnostic").waitFor();
    assert.equal(await page.locator(".source .diagnostic").count(), 1);
    await button(page, "Back").click();
  }
});

test("the scenarios of the layers beneath run on request, also under an id that repeats", async (t) => {
  const { open, replaceIn } = await workbench(t, "keeper", { addOn: "shipped" });
  replaceIn("scenarios/project/bonus.json", "project-bonus", "one-ring-at-a-time");
  const page = await open("scenarios?filter=one-ring-at-a-time");
  await sees(page, "1 passed, 0 failed");
  await control(page, WITH_USED).check();
  await sees(page, "2 passed, 0 failed");
  await sees(page.locator(".scenario-file summary"), "keeper scenarios/keeper/charms.json");

  replaceIn("rules/project/keeper.rhai", "inherited(self) +", "inherited(self) + 1 +");
  await sees(page, "0 passed, 2 failed");
  await page.reload();
  await sees(page, "0 passed, 2 failed");
  assert.equal(await card(page, "one-ring-at-a-time").count(), 2);
  await page
    .locator(".diagnostic-head")
    .getByRole("link", { name: /^keeper scenarios/ })
    .first()
    .click();
  await sees(page.locator(".is-target"), "scenario.mismatch");
});

test("a project without layers is not asked about them", async (t) => {
  const page = await (await workbench(t, "keeper")).open("scenarios?filter=one-ring-at-a-time");
  await sees(page, "1 passed, 0 failed");
  assert.equal(await control(page, WITH_USED).count(), 0);
});
