fn create(input) {
    inherited(input) + #{ soaked: false }
}

// Nobody cuts a figure in wet clothes, unless they are used to it.
fn ac(self) {
    let is_bedraggled = self.soaked && !list.has(self, "features", "weatherproof");
    inherited(self) - if is_bedraggled { self.swagger } else { 0 }
}

fn drench(self) {
    self.soaked = true;
}

fn long_rest(self) {
    inherited(self);
    self.soaked = false;
}
