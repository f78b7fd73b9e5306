import assert from "node:assert/strict";
import { test } from "node:test";
import { arena, BO, ILSE, isFocused, latestEntry } from "./arena.js";
import { button, control, sees, workbench } from "./workbench.js";

const panel = (page) => page.locator(".action-odds");
const barNamed = (page, name) => panel(page).getByRole("img", { name, exact: typeof name === "string" });
const barsOf = (page, name) => panel(page).getByRole("group", { name, exact: true }).getByRole("img");
const namesOf = (bars) => bars.evaluateAll((all) => all.map((one) => one.ariaLabel));

const RULES = `
fn create(input) { #{ luck: 0 } }
fn drift(self) { self.luck += dice.roll("1d4") - 3; }
fn plunge(self) { self.luck = dice.roll("100d6"); }
fn persist(self) { while dice.roll("1d2") == 2 { self.luck += 1; } }
fn dare(self) { if dice.roll("1d4") == 1 { refuse("TOO_BOLD", "<b>Too bold</b>"); } self.luck = 1; }
fn fumble(self) { self.luck = 1 / (dice.roll("1d4") - 1); }
fn wonder(self) { if ask(self, "really", #{ label: "Really?" }) { self.luck = 1; } }
`;

/** The sheet of an element whose actions have awkward odds. */
async function gambler(t, options) {
  const bench = await workbench(t, "arena", options);
  const actions = Object.fromEntries(["drift", "plunge", "persist", "dare", "fumble", "wonder"].map((id) => [id, {}]));
  const inputs = { name: { label: "Name", defaultValue: "<i>Ida</i>" } };
  const framework = { id: "gambler", name: "Gambler", elementType: "character", constructor: "rules/gambler.rhai" };
  await bench.stop();
  bench.write("rules/gambler.rhai", RULES);
  bench.write("frameworks/gambler.json", JSON.stringify({ ...framework, inputs, actions }));
  await bench.restart();
  await bench.create("Den", "gambler", {});
  return bench.open("sheet?world=Den");
}

test("the odds follow the form and the times, and change nothing until the action is taken", async (t) => {
  const { fight, read } = await arena(t);
  const saved = read("saves/Pit.json");
  const page = await fight();
  await button(page, "Take damage").click();
  await control(page.getByRole("dialog"), "Amount").fill("3");
  await button(page.getByRole("dialog"), "Odds").click();
  await barNamed(page, "17: 100.00% (1/1)").waitFor();
  await panel(page).getByRole("heading", { name: "Bo: Health" }).waitFor();
  await control(page.getByRole("dialog"), "Amount").fill("4");
  await sees(panel(page), "Mean 16");
  await control(page, "Times in a row").fill("0");
  await sees(panel(page), "1 to 1000");
  await control(page, "Times in a row").fill("3");
  await page.keyboard.press("Enter");
  await sees(panel(page), "Mean 8");
  assert.equal(read("saves/Pit.json"), saved);
  await button(page, "Do it").click();
  await sees(latestEntry(page), "16");
});

test("a late answer is never shown, and the odds go when the world changes", async (t) => {
  const { sheet, play } = await arena(t);
  const page = await sheet();
  await button(page, "Odds of Take damage").click();
  const amount = control(page.getByRole("dialog"), "Amount");
  await amount.fill("1");
  await sees(panel(page), "Mean 19");

  const held = [];
  await page.route("**/api/worlds/Pit/odds", (route) => held.push(route));
  const nextRequest = async () => {
    while (held.length === 0) await page.waitForTimeout(20);
    return held.shift();
  };
  await amount.fill("2");
  const late = await nextRequest();
  await amount.fill("5");
  await late.continue();
  const newer = await nextRequest();
  assert.equal(await panel(page).getByText("Mean 18").count(), 0);
  await newer.continue();
  await sees(panel(page), "Mean 15");

  await play("Pit", { element: ILSE, action: "hurt", parameters: { amount: 10 } });
  const renewed = await nextRequest();
  assert.equal(await panel(page).getByRole("img").count(), 0);
  await page.route("**/api/worlds/Pit/odds", (route) => route.continue());
  await renewed.continue();
  await sees(panel(page), "Mean 5");
});

test("an action that cannot be taken has no odds, and a target is called by its name", async (t) => {
  const { sheet, play } = await arena(t);
  const page = await sheet();
  await button(page, "Odds of Strike").click();
  await panel(page).getByRole("heading", { name: "Bo: Health" }).waitFor();
  await page.keyboard.press("Escape");
  assert(await isFocused(button(page, "Odds of Strike")));
  await play("Pit", { element: BO, action: "hurt", parameters: { amount: 20 } });
  const fallen = await sheet(BO);
  await button(fallen, "Odds of Brace").waitFor();
  assert.equal(await button(fallen, "Odds of Strike").count(), 0);
});

test("numbers rise, and the keyboard reaches each fraction", async (t) => {
  const page = await gambler(t);
  await button(page, "Odds of Drift").click();
  await sees(panel(page), "Mean −0.5");
  assert(await isFocused(button(page, "Odds")));
  const bars = barsOf(page, "<i>Ida</i>: Luck");
  assert.deepEqual(
    await namesOf(bars),
    ["−2", "−1", "0", "1"].map((value) => `${value}: 25.00% (1/4)`),
  );
  await page.mouse.move(0, 0);
  await control(page, "Times in a row").press("Tab");
  await page.keyboard.press("ArrowDown");
  assert.deepEqual(await page.locator(".outcome-tip:visible").allTextContents(), ["−1: 25.00% (1/4)"]);
  await bars.last().hover();
  assert.deepEqual(await page.locator(".outcome-tip:visible").allTextContents(), ["1: 25.00% (1/4)"]);
});

test("hundreds of outcomes fit a phone, and none reads 0%", async (t) => {
  const page = await gambler(t, { viewport: { width: 390, height: 800 } });
  await button(page, "Odds of Plunge").click();
  await sees(panel(page), "Mean 350");
  assert((await page.locator(".action-odds .column").count()) <= 50);
  await panel(page).getByText("All 501 outcomes").click();
  await barNamed(page, `100: < 0.01% (1/${6n ** 100n})`)
    .last()
    .focus();
  assert.equal(await barNamed(page, /: 0\.00%/).count(), 0);
  assert(await page.getByRole("dialog").evaluate((dialog) => dialog.scrollWidth <= dialog.clientWidth));
});

test("what cannot be exact is estimated on request, and marked so", async (t) => {
  const page = await gambler(t);
  await button(page, "Odds of Persist").click();
  await button(page, "Estimate them").click();
  await sees(panel(page), "Estimated from 10000 samples, with 95% intervals.");
  await sees(panel(page), /Mean ≈ [\d.]+ \([\d.]+ to [\d.]+\)/);
  await barNamed(page, /^0: ≈ [\d.]+% \([\d.]+% to [\d.]+%\)$/).waitFor();
  // The real server would try the exact odds for long, and only the number of samples matters here.
  const diagnostics = [{ code: "limit.odds", severity: "error", message: "too much", hints: [] }];
  await page.route("**/odds", (route) => route.fulfill({ status: 422, json: { diagnostics } }));
  await control(page, "Times in a row").fill("1000");
  const request = page.waitForRequest((one) => one.postData()?.includes("samples"));
  await button(page, "Estimate them").click();
  assert.equal((await request).postDataJSON().samples, 200);
});

test("a refusal has its message and its chance, and an error offers no estimate", async (t) => {
  const page = await gambler(t);
  await button(page, "Odds of Dare").click();
  await barNamed(page, "<b>Too bold</b>: 25.00% (1/4)").waitFor();
  await page.keyboard.press("Escape");
  await button(page, "Odds of Fumble").click();
  await panel(page).locator(".diagnostic").waitFor();
  assert.equal(await button(page, "Estimate them").count(), 0);
});

test("a question that comes with the error is answered beside the odds", async (t) => {
  const page = await gambler(t);
  const asked = { id: "really", element: "gambler-1", label: "Really?", options: [false, true], default: false };
  const question = { ...asked, rolls: [], said: [], answers: [], names: {} };
  await page.route("**/odds", (route) => route.fulfill({ status: 422, json: { diagnostics: [], question } }), {
    times: 1,
  });
  await button(page, "Odds of Wonder").click();
  await button(panel(page), "Yes").click();
  await barNamed(page, "1: 100.00% (1/1)").waitFor();
  await control(panel(page), "Really?").selectOption({ label: "No" });
  await sees(panel(page), "It changes no field");
});
