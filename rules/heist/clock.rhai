// A progress clock is a row of the crew's `clocks`.

fn create(input) {
    if input.filled > input.size {
        refuse("OVERFULL", `the clock has only ${input.size} segments`);
    }
    // A roll names its clock, and has these two words for itself.
    if input.name in ["next", "none"] {
        refuse("RESERVED_NAME", "a clock needs another name than that");
    }
    #{}
}

fn full(self) {
    self.filled >= self.size
}
