import "rules/heist/lib/harm" as harm;

const MOST_BRINE = 3;

fn gather_brine(self, event) {
    let thief = event.holder;
    if event.danger == "tide" {
        thief.brine = min(thief.brine + 1, MOST_BRINE);
    }
}

fn dry_out(self, event) {
    let thief = event.holder;
    thief.brine = 0;
}

fn cold_comfort(self, event) {
    let thief = event.holder;
    if thief.brine > 0 && ask(thief, "cold_comfort", #{ label: "Spend 1 brine for a second die?", default: true }) {
        thief.brine -= 1;
        return #{ dice: event.dice + 1 };
    }
}

fn salt_cured(self, event) {
    if !event.holder.harm.is_empty() {
        harm::heal(event.holder, 2);
    }
}
