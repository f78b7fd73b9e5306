// Scripts of the game beneath are imported by their usual path.
import "rules/heist/lib/crews" as crews;
import "rules/heist/lib/stress" as stress;

fn create(input) {
    inherited(input) + #{ brine: 0 }
}

fn under_water(self) {
    crews::of(self)?.flooded ?? false
}

fn hold_back(self) {
    if self.brine == 0 {
        refuse("NO_BRINE", `the sea owes ${self.name} nothing`);
    }
    say(`${self.name} has a word with the sea.`);
    crews::move_tide(crews::of(self), -self.brine);
    self.brine = 0;
    stress::mark(self, 1);
}
