// What a script puts into `kept` is there again in the next turn, whoever owns the planet then.
fn create(input) {
    #{ kept: #{} }
}

// Both are `()` if there is none.
fn player(self) {
    element.find("player", self.owner)
}

fn base(self) {
    element.find("base", self.id)
}
