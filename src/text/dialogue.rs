//! The standard placeholders, from a game's own data.

use std::collections::BTreeMap;

use crate::value::Value;

/// The dispatch centre that a player runs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DispatchCentre {
    /// `leitstelle_begriff`: what such a centre is called, by default `Leitstelle`.
    pub term: String,
    /// `leitstelle_name`, without the term.
    pub name: String,
    /// `leitstelle_frn`: its radio call sign, without the term.
    pub call_sign: String,
}

impl DispatchCentre {
    /// A centre with the usual term.
    pub fn new(name: impl Into<String>, call_sign: impl Into<String>) -> Self {
        Self {
            term: "Leitstelle".to_owned(),
            name: name.into(),
            call_sign: call_sign.into(),
        }
    }
}

/// The incident that a dialogue is about.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Incident {
    /// `stichwort`
    pub keyword: String,
    /// `einsatzstadt`
    pub town: String,
    /// `einsatzstraße`
    pub street: String,
    /// `einsatzort`, which otherwise is the town, and `einsatzort_ist_poi`.
    pub point_of_interest: Option<String>,
    /// `text`, and if it is not blank, `text_vorhanden`.
    pub text: String,
    /// `notarzt`: whether an emergency doctor is assigned.
    pub doctor: bool,
    /// `rtw`: whether an ambulance is assigned.
    pub ambulance: bool,
    /// `sondersignal`: whether vehicles use lights and siren.
    pub siren: bool,
}

impl Incident {
    /// An incident at an address, with no text and every flag off.
    pub fn new(
        keyword: impl Into<String>,
        town: impl Into<String>,
        street: impl Into<String>,
    ) -> Self {
        Self {
            keyword: keyword.into(),
            town: town.into(),
            street: street.into(),
            ..Self::default()
        }
    }
}

/// The situation in which a line is spoken.
#[derive(Clone, Debug)]
#[must_use]
pub struct Dialogue {
    values: BTreeMap<String, Value>,
}

impl Dialogue {
    /// What every dialogue has. `uhrzeit` and `tageszeit` follow from an hour of 0 to 23 and a
    /// minute of 0 to 59.
    pub fn new(centre: DispatchCentre, player: impl Into<String>, hour: u8, minute: u8) -> Self {
        let empty = Self {
            values: BTreeMap::new(),
        };
        empty.with([
            ("leitstelle_begriff", centre.term.into()),
            ("leitstelle_name", centre.name.into()),
            ("leitstelle_frn", centre.call_sign.into()),
            ("spielername", player.into().into()),
            ("stunde", i64::from(hour).into()),
            ("minute", i64::from(minute).into()),
        ])
    }

    /// Makes it a dialogue about an incident.
    pub fn about(self, incident: Incident) -> Self {
        let point_of_interest = incident
            .point_of_interest
            .filter(|name| !name.trim().is_empty());
        self.with([
            ("einsatzort_ist_poi", flag(point_of_interest.is_some())),
            (
                "einsatzort",
                point_of_interest
                    .unwrap_or_else(|| incident.town.clone())
                    .into(),
            ),
            ("einsatzstadt", incident.town.into()),
            ("einsatzstraße", incident.street.into()),
            ("stichwort", incident.keyword.into()),
            ("text_vorhanden", flag(!incident.text.trim().is_empty())),
            ("text", incident.text.into()),
            ("notarzt", flag(incident.doctor)),
            ("rtw", flag(incident.ambulance)),
            ("sondersignal", flag(incident.siren)),
        ])
    }

    /// Makes it the announcement of an alarm for these vehicles.
    pub fn alarming(self, vehicles: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let vehicles: Vec<String> = vehicles.into_iter().map(Into::into).collect();
        self.with([
            ("anzahl_fahrzeuge", (vehicles.len() as i64).into()),
            ("fahrzeuge", vehicles.join(", ").into()),
        ])
    }

    /// The values for [`Template::render`](super::Template::render). Add any of your own to them.
    pub fn values(self) -> BTreeMap<String, Value> {
        self.values
    }

    fn with<const N: usize>(mut self, values: [(&str, Value); N]) -> Self {
        self.values
            .extend(values.map(|(name, value)| (name.to_owned(), value)));
        self
    }
}

/// The language's word for a boolean.
pub(crate) fn flag(is_set: bool) -> Value {
    if is_set { "ja" } else { "nein" }.into()
}
