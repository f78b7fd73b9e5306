fn player(self) {
    element.find("player", self.owner)
}

fn planet(self) {
    element.find("planet", self.id)
}
