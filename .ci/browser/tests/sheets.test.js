import assert from "node:assert/strict";
import { test } from "node:test";
import { arena, BO, CY, ILSE, isFocused, latestEntry } from "./arena.js";
import { answer, ask, button, card, control, heading, offered, sees, undoButton } from "./workbench.js";

test("a barred action is grey and says why, on the sheet and in the fight", async (t) => {
  const { sheet, fight, play } = await arena(t);
  await play("Pit", { element: BO, damage: 20 });
  await play("Pit", { startCombat: true });
  const pages = [await sheet(BO), await fight()];
  for (const page of pages) {
    await sees(page.locator(".barred"), "Strike Down must be false");
    assert(await button(page, "Strike").isDisabled());
  }
  await play("Pit", { element: BO, heal: 1 });
  for (const page of pages) {
    await page.locator(".barred").waitFor({ state: "detached" });
    assert(await button(page, "Strike").isEnabled());
  }
});

test("a choice takes several elements, or none", async (t) => {
  const { sheet, journal } = await arena(t);
  const page = await sheet();
  const dialog = page.getByRole("dialog");
  await button(page, "Bless").click();
  await answer(page);
  await sees(dialog, "Refused");
  await control(dialog, "Cy").check();
  await control(dialog, "Ilse").check();
  await sees(dialog, "2 chosen, of 1 to 2");
  assert(await control(dialog, "Bo").isDisabled());
  await answer(page);
  await sees(card(page, "Running out"), "Blessing until the clock shows 12");
  assert.deepEqual(journal()[0].arguments.targets, [CY, ILSE]);

  await button(page, "Borrow for a while").click();
  assert.deepEqual(await offered(dialog, "Of"), ["None", "Ilse", "Bo", "Cy"]);
  await answer(page, { Until: "Damage" });
  await sees(card(page, "Running out"), "Borrowed");
  assert.equal(journal()[1].arguments.of, null);
});

test("tags are checkboxes where they have options, and else a text with commas", async (t) => {
  const { open, replaceIn, journal } = await arena(t);
  replaceIn("frameworks/fighter.json", '"burn": {', '"kinds": { "label": "Kinds", "type": "tags" }, "burn": {');
  const page = await open("new?framework=fighter&world=Pit");
  await sees(page, "The fastest goes first.");
  await control(page, "Swift").check();
  await control(page, "Fiery").check();
  await button(page, "Create").click();
  await button(page, "Traits swift, fiery").waitFor();
  await page.getByRole("link", { name: "Edit" }).click();
  await control(page, "Swift").uncheck();
  await control(page, "Fiery").uncheck();
  await button(page, "Save").click();
  await button(page, "Traits –").waitFor();

  await button(page, "Save").click();
  await control(page.getByRole("dialog"), "Fear").check();
  await answer(page);
  await sees(latestEntry(page), "Against: fear");
  await ask(page, "Add to Marks", { Mark: "Scar", Kinds: "old,  deep ," });
  await button(page, "Scar: Kinds old, deep").waitFor();
  await ask(page, "Edit Scar", { Burn: "1" });
  assert.equal(journal().at(-1).writes.length, 1, "tags that were left alone are not written");
  await ask(page, "Edit Scar", { Kinds: "healed" });
  await button(page, "Scar: Kinds healed").waitFor();
});

test("a value is pinned and unpinned from its explanation", async (t) => {
  const { sheet, play } = await arena(t);
  await play("Pit", { addRow: "marks", parameters: { name: "Scar" } });
  const page = await sheet();
  const why = page.locator(".why");
  await button(page, "Hp 20").click();
  await why.locator(".node").waitFor();
  assert.equal(await button(why, "Pin a value").count(), 0);

  await button(page, "Guard 10").click();
  await why.locator(".node").first().waitFor();
  await ask(page, "Pin a value", { Guard: "17" });
  await button(page, "Guard 17, pinned").waitFor();
  await sees(why, "without the pin it is 10");
  await sees(latestEntry(page), "Guard is pinned at 17");
  await button(why, "Unpin").click();
  await button(page, "Guard 10").waitFor();

  await button(page, "Scar: Heat 0").click();
  await ask(page, "Pin a value", { "Scar: Heat": "4" });
  await button(page, "Scar: Heat 4, pinned").waitFor();
  await sees(latestEntry(page), "Scar, Heat is pinned at 4");
});

test("an explanation has descriptions, ends, conditions and the fight", async (t) => {
  const { sheet, play } = await arena(t);
  await play("Pit", { startCombat: true });
  await play("Pit", { action: "brace" });
  await play("Pit", { action: "take", choose: { boon: "salamander" } });
  await play("Pit", { action: "take", choose: { boon: "pebble" } });
  await play("Pit", { action: "bless", choose: { targets: [ILSE] } });
  const page = await sheet();
  const expected = {
    "Guard 2": ["Added to 10 against blows.", "until Ilse's next turn starts"],
    "Saves 0": [/^conditional$/],
    "Is acting no": [/^Bo$/],
    Boons: ["Smooth, grey and useless.", "until the clock shows 12"],
  };
  for (const [field, texts] of Object.entries(expected)) {
    await button(page, field).click();
    for (const text of texts) await sees(page.locator(".why"), text);
  }
});

test("an element is removed from its sheet, and undo brings it back", async (t) => {
  const page = await (await arena(t)).sheet(BO);
  await button(page, "Remove from the world").click();
  await heading(page, "Ilse").waitFor();
  assert.match(page.url(), /element=fighter-1/);
  await button(page, "Undo Remove Bo").click();
  await page.getByRole("link", { name: "Bo", exact: true }).click();
  await heading(page, "Bo").waitFor();
});

test("the history is compacted only after a confirmation", async (t) => {
  const { sheet, play, journal } = await arena(t);
  await play("Pit", { damage: 3 });
  const page = await sheet();
  await button(page, "Compact history").click();
  await sees(page.getByRole("dialog"), "This cannot be undone");
  assert(await isFocused(button(page, "Cancel")));
  await page.keyboard.press("Enter");
  assert.equal(journal().length, 1);
  await ask(page, "Compact history");
  assert.equal(journal().length, 0);
  assert(await undoButton(page).isDisabled());
  assert(await button(page, "Hp 17").isVisible());
});

test("the odds take every example, and leave an explosion's thin tail out of the chart", async (t) => {
  const page = await (await arena(t)).open("odds");
  const examples = page.getByRole("group", { name: "Examples" });
  await examples.waitFor();
  for (const example of await examples.getByRole("button").allTextContents()) {
    await button(examples, example).click();
    await page.getByRole("heading", { name: `Totals of ${example}`, exact: true }).waitFor();
  }
  await control(page, "Dice").fill("1d6![fire] # Flame & ash");
  await page.reload();
  await sees(page, "Totals of 1d6![fire] # Flame & ash");
  await sees(page, "The chart leaves out 25 to 126, with 0.08% in all.");
});
