fn ac(self) {
    12 + self.casting_mod
}

fn casting_mod(self) {
    div_floor(self.casting - 10, 2)
}

// The same rule as `ac`, declared after what it reads.
fn ac_declared_last(self) {
    12 + self.casting_mod
}
