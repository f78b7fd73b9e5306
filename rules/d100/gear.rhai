// `broken` is no column, so only the rules can change it.
fn create(input) {
    #{ broken: false }
}

fn in_use(self) {
    !self.stowed && !self.broken
}

fn load(self) {
    if self.stowed { 0 } else { self.count * self.weight }
}
