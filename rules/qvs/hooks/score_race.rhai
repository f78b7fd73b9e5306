// An example add-on. It is off until qvs.json has "exampleScoreRace": true.
// Each turn, every planet earns its owner a point, and every starbase some more. The first to reach
// the goal wins. If several do so in one turn, the one with the most points does, and a tie goes on.

const HOOK = #{
    enabled: #{ setting: "exampleScoreRace" },
    settings: #{
        exampleScoreRace: false,
        raceGoal: #{ default: 2000, min: 1, max: 1000000 },
        raceBasePoints: #{ default: 4, min: 0, max: 100 },
    },
};
// Clients tell scores apart by this number.
const SCORE_ID = 20822;

fn after_missions(game) {
    if "race_winner" !in game.kept {
        for player in game.contenders {
            let bases = player.planets.filter(|planet| planet.base != ()).len();
            player.kept.race_points = points(player) + player.planets.len() + bases * qvs.setting("raceBasePoints");
        }
    }
    let ranking = game.contenders.order(|a, b| points(b) - points(a));
    let is_decided = ranking.len() == 1 || (ranking.len() > 1 && points(ranking[0]) > points(ranking[1]));
    if "race_winner" !in game.kept && is_decided && points(ranking[0]) >= qvs.setting("raceGoal") {
        game.kept.race_winner = ranking[0].name;
    }

    let lines = ranking.map(|player| row(player));
    lines.push(if "race_winner" in game.kept { `Winner: ${game.kept.race_winner}` } else { `Goal: ${qvs.setting("raceGoal")}` });
    let values = game.players.map(|player| player.kept.get("race_points"));
    for player in game.contenders {
        qvs.message(player, #{ title: "The race", lines: lines });
        qvs.report(player, "score", #{ name: "Race", id: SCORE_ID, values: values, limit: qvs.setting("raceGoal") });
    }
}

private fn points(player) {
    player.kept.get("race_points") ?? 0
}

// The name stands at the left, and the points at the right.
private fn row(player) {
    let total = `${points(player)}`;
    let line = player.name;
    line.pad(30 - total.len(), " ");
    line + total
}
