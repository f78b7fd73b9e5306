// Plays the game on standard input through the npm package. `compare.py` says what goes in and out.

import { json } from "node:stream/consumers";
import { Project, Refusal } from "rulekeeper";

const game = await json(process.stdin);
const world = Project.shipped(game.set).newWorld({ seed: game.seed });
const refusals = game.requests.map((request) => {
  try {
    world.execute(request);
    return null;
  } catch (error) {
    if (error instanceof Refusal) return error.code;
    throw error;
  }
});
console.log(JSON.stringify({ refusals, saved: world.save() }));
