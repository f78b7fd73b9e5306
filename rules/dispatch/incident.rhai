fn create(input) {
    #{ alarmed: false }
}

// A template reads a boolean as `ja` or `nein`, and a list as its entries' names.

fn einsatzort_ist_poi(self) {
    self.poi != ""
}

fn einsatzort(self) {
    if self.einsatzort_ist_poi { self.poi } else { self.einsatzstadt }
}

fn text_vorhanden(self) {
    self.text != ""
}

fn notarzt(self) {
    self.fahrzeuge.some(|vehicle| vehicle.kind == "NEF")
}

fn rtw(self) {
    self.fahrzeuge.some(|vehicle| vehicle.kind == "RTW")
}

fn anzahl_fahrzeuge(self) {
    self.fahrzeuge.len()
}

fn assign(self, args) {
    list.add(self, "fahrzeuge", args.vehicle);
}

fn alarm(self) {
    if self.anzahl_fahrzeuge == 0 {
        refuse("NO_VEHICLE", "assign a vehicle first");
    }
    self.alarmed = true;
    say(text.render("rules/dispatch/radio/turnout.alarm.text", self));
}

fn arrive(self, args) {
    if !self.alarmed {
        refuse("NOT_ALARMED", "nobody has been sent yet");
    }
    say(text.render("rules/dispatch/radio/on-scene.text", self, #{ rufname: args.vehicle }));
}

// Invariants: what the templates take for granted.

fn an_alarm_has_a_vehicle(self) {
    !self.alarmed || self.anzahl_fahrzeuge > 0
}

fn no_vehicle_is_assigned_twice(self) {
    self.fahrzeuge.all(|vehicle, place| self.fahrzeuge.index_of(vehicle) == place)
}
