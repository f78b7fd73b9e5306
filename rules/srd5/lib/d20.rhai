// Rolling a d20 with advantage or disadvantage.

// One advantage cancels any number of disadvantages, so it is the sources that count and not the modifiers' totals.
fn net_edge(self, kinds, edges) {
    for kind in kinds {
        for source in effect.sources(self, `edge_${kind}`) {
            if source.status != "inactive" {
                edges.push(source.amount);
            }
        }
    }
    let advantage = if 1 in edges { 1 } else { 0 };
    if -1 in edges { advantage - 1 } else { advantage }
}

fn roll(self, edge) {
    let faces = [dice.roll("1d20")];
    if edge != 0 {
        faces.push(dice.roll("1d20"));
    }
    if 1 in faces && list.has(self, "traits", "lucky") {
        faces[faces.index_of(1)] = dice.roll("1d20");
    }
    if edge < 0 { min(faces[0], faces[-1]) } else { max(faces[0], faces[-1]) }
}
