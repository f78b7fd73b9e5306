import "rules/qvs/lib/q" as q;

fn player(self) {
    element.find("player", self.owner)
}

fn swap_rank(self) {
    q::swap_rank(self)
}
