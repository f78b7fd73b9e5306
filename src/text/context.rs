//! The kinds of dialogue, and sample values for a preview of each.

use super::dialogue::{Dialogue, DispatchCentre, Incident};
use super::lint::Supply;
use crate::value::{Value, Values};

/// A kind of dialogue. Each has the placeholders of those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Context {
    /// The dispatch centre, the player and the clock
    General,
    /// And an incident
    Incident,
    /// And the vehicles that are alarmed
    Alarm,
}

impl Context {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::General => "general",
            Self::Incident => "incident",
            Self::Alarm => "alarm",
        }
    }

    /// A template has no room for a header, so its file's name says it, as in `turnout.alarm.text`.
    pub(crate) fn of_path(path: &str) -> Option<Self> {
        let path = path.to_lowercase();
        [Self::General, Self::Incident, Self::Alarm]
            .into_iter()
            .find(|context| path.ends_with(&format!(".{}.text", context.name())))
    }

    /// Invented values, with `given` over them. Those that depend on a given one follow it.
    pub(crate) fn sample(self, given: &Values) -> Values {
        let text =
            |name: &str, sample: &str| given.get(name).map_or(sample.to_owned(), Value::to_string);
        let mut dialogue = Dialogue::new(
            DispatchCentre::new("Nordheide", "Florian Nordheide"),
            "Kim",
            14,
            5,
        );
        if self != Self::General {
            let is_at_a_point = given
                .get("einsatzort_ist_poi")
                .map_or(given.contains_key("einsatzort"), |flag| {
                    flag.as_text() == Some("ja")
                });
            dialogue = dialogue.about(Incident {
                point_of_interest: is_at_a_point.then(|| "Freibad Ost".to_owned()),
                text: text("text", "Zugang über den Hof"),
                ambulance: true,
                siren: true,
                ..Incident::new("Sturz", text("einsatzstadt", "Birkenau"), "Mühlenweg")
            });
        }
        if self == Self::Alarm {
            let count = text("anzahl_fahrzeuge", "2").parse().unwrap_or(2).min(20);
            let fleet: Vec<String> = (1..=count).map(|number| format!("RTW {number}")).collect();
            dialogue = dialogue.alarming(
                text("fahrzeuge", &fleet.join(","))
                    .split(',')
                    .map(str::trim)
                    .filter(|name| !name.is_empty()),
            );
        }
        let mut values = dialogue.values();
        values.extend(given.clone());
        values
    }

    /// Its placeholders, and any of `further` that no other context owns.
    pub(crate) fn supply(self, further: &Values) -> Supply {
        let standard = Self::Alarm.sample(&Values::new());
        let further = further
            .keys()
            .filter(|name| !standard.contains_key(*name))
            .cloned();
        let names = self.sample(&Values::new()).into_keys().chain(further);
        Supply::new(
            format!("the context `{}`", self.name()),
            names.map(|name| (name, None)),
        )
    }
}
