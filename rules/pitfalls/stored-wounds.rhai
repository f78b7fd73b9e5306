fn create(input) {
    #{ wounds: 0 }
}

fn hp(self) {
    max(0, self.max_hp - self.wounds)
}

fn hurt(self, args) {
    self.wounds += min(args.amount, self.hp);
}
