import assert from "node:assert/strict";
import { test } from "node:test";
import { arena } from "./arena.js";
import { rover, section } from "./rover.js";
import { answer, ask, button, card, control, offered, sees, unfold } from "./workbench.js";

const action = (key) => ({ type: "action", key });

test("a signed field has its sign, and a field shows elements by their names", async (t) => {
  const signed = ["grit", "miles", "luck"].map((key) => ({ type: "field", key, format: "signed" }));
  const { sheet } = await rover(t, [...signed, { type: "field", key: "company" }], { grit: 2, luck: -1 });
  const page = await sheet();
  for (const name of ["Grit +2", "Miles +0", "Luck −1", "Company Ada"]) await button(page, name).waitFor();
});

test("what is empty is hidden with its section, and stays within reach", async (t) => {
  const hidden = [
    { type: "row", children: [{ type: "field", key: "miles" }] },
    { type: "track", key: "grit", max: 3 },
    { type: "list", key: "plans" },
    action("tire"),
  ];
  const { sheet, step } = await rover(t, [
    section("Travel", hidden, { hideEmpty: true }),
    section("Deeds", [action("confess")], { hideEmpty: true }),
  ]);
  const page = await sheet();
  const travel = card(page, "Travel");
  await button(card(page, "Deeds"), "Confess").waitFor();
  assert.equal(await travel.count(), 0);
  await unfold(page, "More actions");
  await button(card(page, "More actions"), "Tire").waitFor();

  await step({ edit: { miles: 7 } });
  await button(travel, "Miles 7").waitFor();
  await button(travel, "Tire").waitFor();
  assert.equal(await travel.locator(".gauge, .list").count(), 0);
  await control(page, "Show what is empty").check();
  assert.equal(await travel.locator(".gauge, .list").count(), 2);
});

test("a list is grouped by a field of its entries", async (t) => {
  const songs = { type: "list", key: "songs", groupBy: "rank", groupLabels: { 0: "Ditties", 10: "Epics" } };
  const { sheet, create, step } = await rover(t, [songs]);
  for (const [index, [name, rank]] of Object.entries({ Saga: 10, Hum: 0, Air: 2, Tra: 0 }).entries()) {
    await create("Road", "song", { name, rank });
    await step({ action: "learn", choose: { song: `song-${index + 1}` } });
  }
  const page = await sheet();
  await sees(page, "Epics");
  const groups = await page.locator(".list-group").allInnerTexts();
  assert.deepEqual(
    groups.map((text) => text.split(/\s+/).join(" ")),
    ["Ditties Hum Tra", "2 Air", "Epics Saga"],
  );
});

test("a parameter offers what its field lists, and follows it behind the dialog", async (t) => {
  const { sheet, plan, step, journal } = await rover(t, [action("pick")]);
  const page = await sheet();
  const dialog = page.getByRole("dialog");
  await button(page, "Pick").click();
  await sees(dialog, "There is nothing to choose from.");
  await plan("Raft", 4);
  await plan("<b>Hut</b>", 4);
  await control(dialog, "Plan").selectOption("<b>Hut</b>");
  assert.deepEqual(await offered(dialog, "Plan"), ["Raft", "<b>Hut</b>"]);
  await step({ removeRow: "plans-2" });
  await dialog.getByRole("option", { name: "Hut" }).waitFor({ state: "detached" });
  await answer(page);
  await sees(dialog, "changed this world");
  await answer(page);
  await dialog.waitFor({ state: "hidden" });
  assert.deepEqual(journal().at(-1).arguments, { plan: "Raft" });
});

test("the fight page offers a field's elements by name, and its numbers as numbers", async (t) => {
  const { open, create, journal } = await rover(t, []);
  await create("Road", "rover", { name: "Ben" });
  const page = await open("encounter?world=Road");
  await ask(page, "Greet", { Whom: "Ben" });
  await ask(page, "Greet", { Times: "3" });
  assert.deepEqual(
    journal()
      .slice(-2)
      .map((entry) => entry.arguments),
    [
      { whom: "rover-2", times: 2 },
      { whom: "rover-1", times: 3 },
    ],
  );
});

test("among many actions in a fight, those with a target come first", async (t) => {
  const page = await (await arena(t)).fight();
  await button(page.getByRole("group", { name: "With a target" }), "Strike").waitFor();
  await button(page.getByRole("group", { name: "More actions" }), "Brace").waitFor();
  assert.equal(await page.locator(".actor-actions button").first().innerText(), "Strike");
});
