fn player(self) {
    element.find("player", self.owner)
}

fn radius(self) {
    max(self.units, 0).to_float().sqrt().to_int()
}
