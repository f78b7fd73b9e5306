// What the pages show, and that none of it misleads.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ANSA, answer, button, card, control, HAULER, ILSE, offered, sees, workbench } from "./workbench.js";

const editorOf = (page) => page.getByRole("textbox", { name: "Text", exact: true });

test("a scenario file that cannot be read makes the run red", async (t) => {
  const { open, write } = await workbench(t, "keeper");
  const page = await open("scenarios");
  const verdict = page.getByRole("status").locator(".verdict");
  await verdict.and(page.locator(".good")).waitFor();
  write("scenarios/broken.json", "{ nonsense");
  await sees(verdict.and(page.locator(".error")), "1 error kept scenarios from running");
});

for (const [where, template] of [
  ["without a project", null],
  ["inside another project", "keeper"],
]) {
  test(`a game ${where} opens on its page, and a mistake in its settings leaves no figures`, async (t) => {
    const { open, address, write } = await workbench(t, template, { game: true });
    const page = await open();
    await page.goto("about:blank");
    await page.goto(address());
    await card(page, "Q values").waitFor();
    write("../game/qvs.json", '{ "nonsense": 1 }');
    await sees(page, "there is no setting");
    assert.equal(await card(page, "Q values").count(), 0);
    await page.getByRole("link", { name: "Problems" }).click();
    await sees(page, "1 error, 0 warnings");
    await page.getByRole("link", { name: "qvs.json:1" }).click();
    await sees(page.locator(".is-target mark"), "nonsense");
  });
}

test("a place in a file that cannot be shown is no link", async (t) => {
  const { open, write } = await workbench(t, null, { game: true });
  write("../game/ship.hst", "x");
  write("../game/qvs.json", "{}");
  const page = await open("game");
  await sees(page.getByRole("alert"), "ship.hst");
  assert.equal(await page.locator("a.place").count(), 0);
});

test("a typed template outlasts a reload, and is replaced only after a question", async (t) => {
  const page = await (await workbench(t, "dispatch")).open("text");
  const greeting = "rules/dispatch/phone/greeting.general.text";
  await editorOf(page).fill("Mein Text für {wer}.");
  await control(page, "wer").fill("Mira");
  await page.reload();
  await sees(card(page, "Outputs"), "Mein Text für Mira.");

  await control(page, "Start from").selectOption(greeting);
  await button(page, "Cancel").click();
  assert.equal(await editorOf(page).inputValue(), "Mein Text für {wer}.");
  assert.equal(await control(page, "Start from").inputValue(), "");
  await control(page, "Start from").selectOption(greeting);
  await answer(page);
  await sees(card(page, "Outputs"), "Sie sprechen mit");
});

test("each placeholder has a field, a value may be empty, and each output can be reached", async (t) => {
  const page = await (await workbench(t, "dispatch")).open("text");
  const outputs = card(page, "Outputs");
  await editorOf(page).fill("Guten {tageszeit}, <{constructor}> <{leitstelle_name}>");
  await control(page, "tageszeit").fill("Appetit");
  assert.equal(await control(page, "constructor").inputValue(), "");
  await button(page, "Make constructor empty").click();
  await control(page, "leitstelle_name").fill("");
  await sees(outputs, "Guten Appetit, <> <>");
  await button(page, "Reset leitstelle_name").click();
  await sees(outputs, "Guten Appetit, <> <Nordheide>");

  await editorOf(page).fill("(a|b)".repeat(8));
  await sees(outputs, "These are 1 to 200.");
  const first = await outputs.locator(".said").allTextContents();
  await button(outputs, "Next").click();
  await sees(outputs, "These are 201 to 256.");
  assert.equal(new Set([...first, ...(await outputs.locator(".said").allTextContents())]).size, 256);
});

test("an explanation shows its rule, and follows the file", async (t) => {
  const { open, create, replaceIn } = await workbench(t, "keeper");
  await create("Coast", "keeper", ANSA);
  const page = await open("sheet?world=Coast");
  await button(page, "Guard 11").click();
  await sees(page.locator(".why .excerpt"), "BASE_GUARD + traits");
  replaceIn("rules/keeper/keeper.rhai", "BASE_GUARD + traits", "BASE_GUARD + 1 + traits");
  await sees(page.locator(".why .excerpt"), "BASE_GUARD + 1 + traits");
});

test("a failure's mark stays in the source until it is mended", async (t) => {
  const { open, create, replaceIn } = await workbench(t, "keeper");
  const mend = replaceIn("rules/keeper/keeper.rhai", "BASE_GUARD = 10", "BASE_GUARD = 20");
  const page = await open("scenarios?filter=one-ring-at-a-time");
  await page.locator(".diagnostic-head a").first().click();
  const mark = page.locator(".is-target .diagnostic").first();
  await mark.waitFor();
  const ranAgain = page.waitForResponse("**/api/test");
  await create("Coast", "keeper", ANSA);
  await ranAgain;
  assert(await mark.isVisible());
  await page.reload();
  await mark.waitFor();
  mend();
  await mark.waitFor({ state: "detached" });
});

test("many totals are summed up, and only the impossible and the certain read as 0% and 100%", async (t) => {
  const page = await (await workbench(t, "keeper")).open("odds?dice=1000d6");
  await sees(page, "All 5001 totals");
  const rows = await page
    .locator("tbody tr")
    .evaluateAll((all) => all.map((row) => [...row.cells].map((cell) => cell.textContent)));
  assert.match(rows[0][0], /^1000 to /);
  assert.match(rows.at(-1)[0], / to 6000$/);
  assert.deepEqual(rows[0].slice(1, 4), ["< 0.01%", "100.00%", "< 0.01%"]);
  assert.deepEqual(rows[1].slice(2, 3), ["> 99.99%"]);

  await control(page, "Dice").fill("4d20kh1");
  await card(page, "Totals of 4d20kh1").waitFor();
  assert.equal(await page.locator(".column-share").first().textContent(), "< 0.1%");
  await page.getByRole("row", { name: "2 < 0.01% > 99.99% 0.01% 15" }).waitFor();
});

test("namesakes are told apart, and an option is offered once", async (t) => {
  const { open, create } = await workbench(t, "d100");
  await create("Ice", "d100", HAULER);
  await create("Ice", "d100", HAULER);
  await sees(card(await open(), "Saved worlds"), "Tove (2)");
  const page = await open("encounter?world=Ice");
  await button(page, "Damage Tove (2)").click();
  await sees(card(page, "History"), "Tove (2)");
  await page.getByRole("navigation", { name: "World" }).getByRole("link", { name: "Tove (1)" }).click();
  await button(page, "Add to Gear").click();
  const helps = await offered(page.getByRole("dialog"), "Helps");
  assert(helps.includes("Driving"));
  assert.deepEqual(helps, [...new Set(helps)]);
});

test("temporary hit points are shown, and a printed sheet has no controls", async (t) => {
  const { open, create, play } = await workbench(t, "srd5");
  await create("Keep", "srd5", ILSE);
  await play("Keep", { levelUp: { class: "fighter" } });
  await play("Keep", { action: "gain_temp_hp", parameters: { amount: 5 } });
  await sees(await open("encounter?world=Keep"), "12 / 12 + 5 temporary");
  const page = await open("sheet?world=Keep");
  await button(page, "Health 12 / 12 + 5 temporary").waitFor();
  await page.emulateMedia({ media: "print" });
  assert.equal(
    await page
      .locator(":is(button:not(.field, .vitals, .list-label, .gauge-label), .button, input, select):visible")
      .count(),
    0,
  );
  assert(await button(page, "Hit points 12").isVisible());
});
