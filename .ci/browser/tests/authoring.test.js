import assert from "node:assert/strict";
import { test } from "node:test";
import { ANSA, button, card, control, sees, workbench } from "./workbench.js";

const RULES = "rules/keeper/keeper.rhai";

test("a text is previewed with its odds, its values and its errors in place", async (t) => {
  const page = await (await workbench(t, "dispatch")).open("text");
  const outputs = card(page, "Outputs");
  const editor = page.getByRole("textbox", { name: "Text", exact: true });
  await control(page, "Start from").selectOption("rules/dispatch/phone/greeting.general.text");
  await sees(outputs, "Sie sprechen mit");

  await editor.fill("(Ja|Ja|Nein), {wer}.");
  await control(page, "wer").fill("Mira");
  await sees(outputs.getByRole("listitem").filter({ hasText: "Ja, Mira." }), "2/3");
  await sees(outputs.getByRole("listitem").filter({ hasText: "Nein, Mira." }), "1/3");

  await editor.fill("Guten {tageszeit}.");
  await control(page, "Another value’s name").fill("tageszeit");
  await page.keyboard.press("Enter");
  await page.keyboard.type("Appetit");
  await sees(outputs, "Guten Appetit.");

  await editor.fill("Gut.\n 🚑 (Ja|Nein");
  await sees(page, "unclosed-paren");
  assert.match(await page.locator(".editor mark").textContent(), /^\(/);
});

test("a changed rule reaches the open sheet, and a broken one shows its diagnostic", async (t) => {
  const { open, create, replaceIn } = await workbench(t, "keeper");
  await create("Coast", "keeper", ANSA);
  const page = await open("sheet?world=Coast");
  await button(page, "Guard 11").waitFor();
  replaceIn(RULES, "BASE_GUARD = 10", "BASE_GUARD = 20");
  await button(page, "Guard 21").waitFor();

  const mend = replaceIn(RULES, "current + self.mod_might", "current + * 2");
  await sees(page, "The project does not load.");
  await sees(page.locator(".excerpt"), "current +");
  await page.getByRole("alert").getByRole("link", { name: RULES }).click();
  await page.locator(".is-target mark").waitFor();
  await page.locator(".is-target .diagnostic").waitFor();
  mend();
  await page.locator(".diagnostic").waitFor({ state: "detached" });
});

test("a reload keeps what is being typed, the focus and the scrolling", async (t) => {
  const { open, replaceIn } = await workbench(t, "keeper", { viewport: { width: 800, height: 400 } });
  const page = await open("new?framework=keeper");
  await control(page, "Name").fill("An");
  await page.evaluate(() => scrollTo(0, 60));
  replaceIn("frameworks/keeper/keeper.json", '"Max HP"', '"Vigour"');
  await control(page, "Vigour").waitFor();
  assert.equal(await page.evaluate(() => scrollY), 60);

  const mend = replaceIn(RULES, "fn guard(self) {", "fn guard(self {");
  await sees(page, "The project does not load.");
  await page.keyboard.type("s");
  mend();
  await page.getByText("The project does not load.").waitFor({ state: "detached" });
  await page.keyboard.type("a");
  assert.equal(await control(page, "Name").inputValue(), "Ansa");
});

test("scenarios run again after a change, and a failure leads to its line", async (t) => {
  const { open, replaceIn } = await workbench(t, "keeper");
  const page = await open("scenarios?filter=one-ring-at-a-time");
  await sees(page, "1 passed, 0 failed");
  replaceIn(RULES, "BASE_GUARD = 10", "BASE_GUARD = 20");
  await sees(page, "0 passed, 1 failed");
  await page.locator(".diagnostic-head a").first().click();
  await sees(page.locator(".is-target"), "scenario.mismatch");
});

test("a wrong value leads to the line that wrote it", async (t) => {
  const { open, replaceIn } = await workbench(t, "keeper");
  replaceIn(RULES, "max(0, hp - amount)", "max(0, hp - amount - 1)");
  const page = await open("scenarios");
  await page.locator(".hint", { hasText: "hp was last written here" }).getByRole("link").first().click();
  await sees(page.locator(".is-target"), "hp - amount - 1");
});

test("a deleted framework is one problem", async (t) => {
  const { open, remove } = await workbench(t, "keeper");
  remove("frameworks/keeper/keeper.json");
  const page = await open("problems");
  await sees(page, /^1 error, 0 warnings/);
  await sees(page, "there is no framework");
});

test("dice odds are drawn, and wrong dice are told so", async (t) => {
  const page = await (await workbench(t, "keeper")).open("odds");
  await control(page, "Dice").fill("2d6");
  await card(page, "Totals of 2d6").waitFor();
  assert.equal(await page.locator(".column").count(), 11);
  await page.getByRole("row", { name: "7 16.67% 58.33% 58.33% 6" }).waitFor();
  await control(page, "Dice").fill("2d");
  await page.locator("#dice[aria-invalid]").waitFor();
});

test("a game's chart and swaps are those of the turn that then runs", async (t) => {
  const { open, run } = await workbench(t, "keeper", { game: true });
  const page = await open();
  await page.getByRole("link", { name: "Game" }).click();
  await card(page, "Planned swaps").locator("li").first().waitFor();
  const drawn = await page.locator(".q-value").allTextContents();
  const planned = await card(page, "Planned swaps").textContent();
  const { players, swappedOut } = JSON.parse(run("qvs", "run", "../game", "--format", "json"));
  const highestFirst = players.map(({ q }) => q).sort((a, b) => b - a);
  assert.deepEqual(
    drawn,
    highestFirst.map((q) => q.toFixed(2)),
  );
  assert(swappedOut.length > 0 && swappedOut.every((id) => planned.includes(`#${id} `)));
  await sees(page, "This turn has already run.");
});

test("a page says when the server is gone, and goes on when it is back", async (t) => {
  const { open, stop, restart, create } = await workbench(t, "keeper");
  const page = await open();
  await sees(page, "Nothing is saved yet.");
  await stop();
  await sees(page, "The server is gone.");
  await restart();
  await create("Coast", "keeper", ANSA);
  await sees(page, "Ansa");
  assert.equal(await page.getByText("The server is gone.").count(), 0);
});
