fn create(input) {
    #{ hp: input.max_hp }
}

fn hp(current, self) {
    min(current, self.max_hp)
}

fn hurt(self, args) {
    let hp = self.hp;
    self.hp = max(0, hp - args.amount);
}
