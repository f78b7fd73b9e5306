// The world that the tests of play share.

import { workbench } from "./workbench.js";

export const [ILSE, BO, CY] = ["fighter-1", "fighter-2", "fighter-3"];

/** The world `Pit` with three fighters, whose order in a fight is Bo, Ilse, Cy. */
export async function arena(t, options) {
  const bench = await workbench(t, "arena", options);
  await bench.create("Pit", "fighter", { name: "Ilse", speed: 10 });
  await bench.create("Pit", "fighter", { name: "Bo", speed: 15 });
  await bench.create("Pit", "fighter", { name: "Cy", speed: 5 });
  return {
    ...bench,
    fight: () => bench.open("encounter?world=Pit"),
    sheet: (element = ILSE) => bench.open(`sheet?world=Pit&element=${element}`),
    journal: () => JSON.parse(bench.run("history", "saves/Pit.json", "--format", "json")).journal,
  };
}

export const combatant = (page, name) => page.getByRole("listitem", { name, exact: true });
export const turnIs = (page, words) => page.locator(".turn").getByText(words, { exact: true }).waitFor();
export const latestEntry = (page) => page.locator(".journal > li").first();
export const isFocused = (target) => target.evaluate((element) => element === document.activeElement);
