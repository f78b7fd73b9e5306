const MISSION = #{ number: 678, name: "Hold Position", enabled: #{ setting: "missions" } };

// There is nothing to do until a fold opens. Mission 670 looks for ships with this one.
fn run(ship, args) {}
