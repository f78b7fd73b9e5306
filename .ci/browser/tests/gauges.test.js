import assert from "node:assert/strict";
import { test } from "node:test";
import { isFocused } from "./arena.js";
import { rover } from "./rover.js";
import { answer, ask, button, control, sees, undoButton } from "./workbench.js";

const GRIT = { type: "track", key: "grit", max: 4 };
const STRAIN = { type: "clock", key: "strain", max: "most_strain", action: "tire" };
const PLANS = { type: "clock", list: "plans", key: "done", max: "size" };

const slider = (page, name) => page.getByRole("slider", { name, exact: true });
const part = (gauge, number) => gauge.locator(".gauge-part").nth(number - 1);
const reads = (gauge, text) => gauge.and(gauge.page().locator(`[aria-valuetext="${text}"]`)).waitFor();

test("a click on a track edits its input, and the last filled box is emptied", async (t) => {
  const { sheet, journal } = await rover(t, [GRIT]);
  const page = await sheet();
  const grit = slider(page, "Grit");
  await part(grit, 3).dblclick({ delay: 150 });
  await reads(grit, "3 of 4");
  assert.equal(await grit.locator(".is-filled").count(), 3);
  await part(grit, 4).click();
  await sees(page.getByRole("alert"), "Refused");
  await part(grit, 3).click();
  await reads(grit, "2 of 4");
  assert.deepEqual(
    journal().map(({ edit }) => edit.grit),
    [3, 2],
  );
  assert.equal(await page.locator(".notice").count(), 0);
  await undoButton(page).click();
  await reads(grit, "3 of 4");
  await button(page, "Grit 3 of 4").click();
  await page.locator("#why").waitFor();
});

test("keys run a clock's action, each from what the rules made of the last", async (t) => {
  const { sheet, journal } = await rover(t, [{ type: "field", key: "strain", hideEmpty: true }, STRAIN]);
  const page = await sheet();
  const strain = slider(page, "Strain");
  await strain.focus();
  // The rules empty a full clock, and nothing lies below zero.
  for (const key of [
    "ArrowLeft",
    "ArrowRight",
    "ArrowUp",
    "End",
    "ArrowRight",
    "Home",
    "ArrowUp",
    "ArrowUp",
    "ArrowUp",
  ])
    await page.keyboard.press(key);
  await reads(strain, "3 of 4");
  assert.deepEqual(
    journal().map((entry) => entry.arguments.value),
    [1, 2, 4, 1, 0, 1, 2, 3],
  );
  assert(await isFocused(strain));
});

test("a gauge without a way to set it, or with a barred action, can only be read", async (t) => {
  const { sheet, journal } = await rover(t, [{ type: "track", key: "spare", max: 2 }, STRAIN], { luck: -1 });
  const page = await sheet();
  const spare = page.getByRole("meter", { name: "Spare" });
  await reads(spare, "3 of 2");
  await part(spare, 1).click();
  const strain = slider(page, "Strain");
  assert(await strain.isDisabled());
  assert.match(await strain.getAttribute("title"), /Luck must be at least 0/);
  await strain.press("ArrowUp");
  assert.deepEqual(journal(), []);
});

test("each row has a clock, which sets its column or is the action's choice", async (t) => {
  const nodes = [PLANS, { type: "row", label: "Pushed", children: [{ ...PLANS, type: "track", action: "push" }] }];
  const { sheet, plan, journal } = await rover(t, nodes);
  await plan("Raft", 1);
  await plan("<b>Hut</b>", 6);
  const page = await sheet();
  const [clock, track] = [slider(page, "<b>Hut</b>").first(), slider(page, "<b>Hut</b>").last()];
  await part(clock, 2).click();
  await reads(track, "2 of 6");
  await part(track, 5).click();
  await reads(clock, "5 of 6");
  assert.deepEqual(journal().at(-1).arguments, { plan: "plans-2", value: 5 });
  await part(slider(page, "Raft").first(), 1).click();
  await reads(slider(page, "Raft").last(), "1 of 1");
  await button(page, "Remove Raft").first().click();
  await slider(page, "Raft").first().waitFor({ state: "detached" });
});

test("an action that needs more than the value asks for the rest", async (t) => {
  const { sheet, journal } = await rover(t, [{ type: "track", key: "guilt", max: 3, action: "confess" }]);
  const page = await sheet();
  await part(slider(page, "Guilt"), 2).click();
  assert.equal(await control(page.getByRole("dialog"), "Value").inputValue(), "2");
  await answer(page, { Why: "Pie" });
  await reads(slider(page, "Guilt"), "2 of 3");
  assert.deepEqual(journal()[0].arguments, { value: 2, why: "Pie" });
});

test("a huge gauge is a bar that takes a number, and all fit a phone", async (t) => {
  const nodes = [{ type: "track", key: "miles", max: "horizon" }, { ...GRIT, max: 40 }, PLANS];
  const { sheet, plan } = await rover(t, nodes, {}, { viewport: { width: 390, height: 800 } });
  await plan("Forever".repeat(9), 1e12);
  const page = await sheet();
  const miles = slider(page, "Miles");
  await miles.click();
  await answer(page, { Miles: "5000" });
  await reads(miles, "5000 of 1000000000");
  assert.equal(await page.locator(".gauge-part").count(), 40);
  await page.getByRole("dialog").waitFor({ state: "hidden" });
  await slider(page, "Grit").press("Enter");
  await answer(page, { Grit: "2" });
  await reads(slider(page, "Grit"), "2 of 40");
  await ask(page, "Add to Plans", { Name: "Nap", Size: "0" });
  await sees(page, "0 of 0");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
});
