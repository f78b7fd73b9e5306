fn max_hp(self) {
    10 + self.mod_hp
}

fn cha_mod(self) {
    div_floor(self.cha - 10, 2)
}
