//! Where each field lies in the fixed-size records, and what may be written to it.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use super::charset::Charset;
use super::field::{Encoding, Field};
use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Table {
    Ship,
    Planet,
    Base,
    Hull,
    Engine,
    Beam,
    Torpedo,
    Minefield,
    IonStorm,
    Wormhole,
    Ufo,
}

/// The fields of a ship that take room in its hold.
pub const CARGO: [&str; 6] = [
    "tritanium",
    "duranium",
    "molybdenum",
    "supplies",
    "clans",
    "ammo",
];
/// The goods that lie on a planet's surface.
#[cfg(feature = "cli")]
pub const PLANET_GOODS: [&str; 6] = [
    "fuel",
    "tritanium",
    "duranium",
    "molybdenum",
    "supplies",
    "money",
];

/// Where a table is stored. The methods of [`Table`] explain the fields.
struct Storage {
    name: &'static str,
    file: &'static str,
    header: usize,
    record_size: usize,
    least_count: usize,
}

impl Table {
    /// Those whose files every game has.
    pub const REQUIRED: [Self; 7] = [
        Self::Hull,
        Self::Engine,
        Self::Beam,
        Self::Torpedo,
        Self::Planet,
        Self::Base,
        Self::Ship,
    ];
    /// The objects in space, whose files may be missing.
    pub const IN_SPACE: [Self; 4] = [Self::Minefield, Self::IonStorm, Self::Wormhole, Self::Ufo];

    pub fn name(self) -> &'static str {
        self.storage().name
    }

    pub fn named(name: &str) -> Option<Self> {
        let mut all = Self::REQUIRED.into_iter().chain(Self::IN_SPACE);
        all.find(|table| table.name() == name)
    }

    pub fn file(self) -> &'static str {
        self.storage().file
    }

    /// The bytes before the first record.
    pub fn header(self) -> usize {
        self.storage().header
    }

    pub fn record_size(self) -> usize {
        self.storage().record_size
    }

    /// The number of records in a whole file. There may be more ships, minefields and Ufos.
    pub fn least_count(self) -> usize {
        self.storage().least_count
    }

    fn storage(self) -> Storage {
        let (name, file, header, record_size, least_count) = match self {
            Self::Ship => ("ship", "ship.hst", 2, 107, 500),
            Self::Planet => ("planet", "pdata.hst", 2, 85, 500),
            Self::Base => ("base", "bdata.hst", 2, 156, 500),
            Self::Hull => ("hull", "hullspec.dat", 0, 60, 105),
            Self::Engine => ("engine", "engspec.dat", 0, 66, 9),
            Self::Beam => ("beam", "beamspec.dat", 0, 36, 10),
            Self::Torpedo => ("torpedo", "torpspec.dat", 0, 38, 10),
            Self::Minefield => ("minefield", "mines.hst", 0, 12, 500),
            Self::IonStorm => ("ion_storm", "grey.hst", 1000, 16, 50),
            Self::Wormhole => ("wormhole", "wormhole.txt", 0, 26, 100),
            Self::Ufo => ("ufo", "ufo.hst", 0, 78, 100),
        };
        Storage {
            name,
            file,
            header,
            record_size,
            least_count,
        }
    }

    pub fn fields(self) -> &'static [Field] {
        static FIELDS: LazyLock<[Vec<Field>; 11]> = LazyLock::new(|| {
            [
                ship(),
                planet(),
                base(),
                hull(),
                engine(),
                beam(),
                torpedo(),
                minefield(),
                ion_storm(),
                wormhole(),
                ufo(),
            ]
        });
        &FIELDS[self as usize]
    }

    pub fn field(self, name: &str) -> Option<&'static Field> {
        self.fields().iter().find(|field| field.name == name)
    }

    /// A number of a record; 0 for a name that the table lacks.
    pub fn number(self, record: &[u8], name: &str) -> i64 {
        self.field(name)
            .and_then(|field| field.get(record, Charset::default()).as_integer())
            .unwrap_or(0)
    }

    /// A text of a record in code page 437. That keeps all bytes apart, so it suits comparing.
    pub fn text(self, record: &[u8], name: &str) -> String {
        self.field(name)
            .map(|field| field.get(record, Charset::Cp437).to_string())
            .unwrap_or_default()
    }

    /// Writes a number, or a text in code page 437.
    pub fn set(self, record: &mut [u8], name: &str, value: impl Into<Value>) {
        if let Some(field) = self.field(name) {
            field.set(record, &value.into(), Charset::Cp437);
        }
    }

    /// A record whose numbers are 0, and whose texts are spaces.
    pub fn blank_record(self) -> Vec<u8> {
        let mut record = vec![0; self.record_size()];
        for field in self.fields() {
            if let Encoding::Text(length) = field.encoding {
                record[field.offset..][..length].fill(b' ');
            }
        }
        record
    }

    /// The field that is 0 in a free slot, for an object in space.
    pub fn sign_of_life(self) -> Option<&'static str> {
        match self {
            Self::Minefield => Some("units"),
            Self::IonStorm => Some("voltage"),
            Self::Wormhole => Some("mass"),
            Self::Ufo => Some("colour"),
            _ => None,
        }
    }
}

/// Fields that follow each other from an offset on.
fn run(
    offset: usize,
    encoding: Encoding,
    names: &str,
    range: Option<RangeInclusive<i64>>,
) -> Vec<Field> {
    let width = if encoding == Encoding::Long { 4 } else { 2 };
    let field = |(index, name): (usize, &str)| Field {
        name: name.to_owned(),
        offset: offset + width * index,
        encoding,
        range: range.clone(),
    };
    names.split(' ').enumerate().map(field).collect()
}

fn fixed(offset: usize, names: &str) -> Vec<Field> {
    run(offset, Encoding::Word, names, None)
}

fn words(offset: usize, names: &str, range: RangeInclusive<i64>) -> Vec<Field> {
    run(offset, Encoding::Word, names, Some(range))
}

fn longs(offset: usize, names: &str, most: i64) -> Vec<Field> {
    run(offset, Encoding::Long, names, Some(0..=most))
}

fn text(offset: usize, name: &str, length: usize, is_writable: bool) -> Vec<Field> {
    run(
        offset,
        Encoding::Text(length),
        name,
        is_writable.then_some(0..=length as i64),
    )
}

fn store(offset: usize, part: &str, types: usize) -> Vec<Field> {
    let names: Vec<_> = (1..=types)
        .map(|number| format!("{part}_{number}"))
        .collect();
    words(offset, &names.join(" "), 0..=10_000)
}

fn all<const N: usize>(runs: [Vec<Field>; N]) -> Vec<Field> {
    runs.into_iter().flatten().collect()
}

const WORD: i64 = i16::MAX as i64;
const BILLION: i64 = 1_000_000_000;

fn ship() -> Vec<Field> {
    all([
        fixed(0, "id owner"),
        text(4, "friendly_code", 3, true),
        words(7, "warp", 0..=9),
        words(9, "waypoint_dx waypoint_dy", -3000..=3000),
        words(13, "x y", 1..=10_000),
        words(17, "engine_type", 1..=9),
        fixed(19, "hull_type"),
        words(21, "beam_type", 0..=10),
        words(23, "beams", 0..=WORD),
        fixed(25, "bays"),
        words(27, "torpedo_type", 0..=10),
        words(29, "ammo launchers", 0..=WORD),
        words(33, "mission", 0..=10_000),
        words(35, "enemy", 0..=11),
        words(37, "tow", 0..=10_000),
        words(39, "damage", 0..=150),
        words(41, "crew clans", 0..=WORD),
        text(45, "name", 20, true),
        words(65, "fuel tritanium duranium molybdenum supplies", 0..=WORD),
        fixed(101, "transfer_ship"),
        words(103, "intercept money", 0..=10_000),
    ])
}

fn planet() -> Vec<Field> {
    all([
        fixed(0, "owner id"),
        text(4, "friendly_code", 3, true),
        words(7, "mines factories defense", 0..=10_000),
        longs(13, "fuel tritanium duranium molybdenum", BILLION),
        longs(29, "clans", 250_000),
        longs(
            33,
            "supplies money ground_fuel ground_tritanium ground_duranium ground_molybdenum",
            BILLION,
        ),
        words(
            57,
            "density_fuel density_tritanium density_duranium density_molybdenum \
             colonist_tax native_tax",
            0..=100,
        ),
        words(69, "colonist_happiness native_happiness", -300..=100),
        words(73, "native_government", 0..=9),
        longs(75, "natives", 250_000),
        words(79, "native_race", 0..=9),
        run(81, Encoding::Inverted, "temperature", Some(0..=100)),
    ])
}

fn base() -> Vec<Field> {
    all([
        fixed(0, "id owner"),
        words(4, "defense", 0..=2000),
        words(6, "damage", 0..=100),
        words(8, "engine_tech hull_tech beam_tech torpedo_tech", 1..=10),
        store(16, "engines", 9),
        store(34, "hulls", 20),
        store(74, "beams", 10),
        store(94, "launchers", 10),
        store(114, "torpedoes", 10),
        words(134, "fighters", 0..=1000),
        fixed(136, "shipyard_ship shipyard_action"),
        words(140, "mission", 0..=6),
        fixed(
            142,
            "order_hull_slot order_engine_type order_beam_type order_beams \
             order_torpedo_type order_launchers",
        ),
    ])
}

fn hull() -> Vec<Field> {
    let numbers = "tritanium duranium molybdenum tank crew engines mass tech hold bays \
                   max_launchers max_beams money";
    all([text(0, "name", 30, false), fixed(34, numbers)])
}

fn engine() -> Vec<Field> {
    all([
        text(0, "name", 20, false),
        fixed(20, "money tritanium duranium molybdenum tech"),
    ])
}

fn beam() -> Vec<Field> {
    all([
        text(0, "name", 20, false),
        fixed(20, "money tritanium duranium molybdenum mass tech"),
    ])
}

/// `price` is that of one torpedo. The other numbers are those of a launcher.
fn torpedo() -> Vec<Field> {
    all([
        text(0, "name", 20, false),
        fixed(20, "price money tritanium duranium molybdenum mass tech"),
    ])
}

fn minefield() -> Vec<Field> {
    all([
        words(0, "x y", 1..=10_000),
        words(4, "owner", 1..=11),
        longs(6, "units", i32::MAX.into()),
        run(10, Encoding::LowestBit, "web", Some(0..=1)),
    ])
}

fn ion_storm() -> Vec<Field> {
    all([
        words(0, "x y", 1..=10_000),
        words(4, "radius", 1..=500),
        words(6, "voltage", 0..=1000),
        words(8, "heading", 0..=359),
    ])
}

/// Its file is a text. The record stands for one line, with the fields in the line's order.
fn wormhole() -> Vec<Field> {
    all([
        words(0, "start_x start_y end_x end_y", 0..=10_000),
        words(8, "mass", -WORD..=WORD),
        run(10, Encoding::Decimal, "instability", Some(0..=100)),
        words(
            18,
            "start_waypoint_x start_waypoint_y end_waypoint_x end_waypoint_y",
            0..=10_000,
        ),
    ])
}

fn ufo() -> Vec<Field> {
    all([
        words(0, "colour", 0..=15),
        text(2, "name", 20, true),
        text(22, "info1", 20, true),
        text(42, "info2", 20, true),
        words(62, "x y", 1..=10_000),
        words(66, "speed", 0..=15),
        words(68, "heading", -1..=359),
        words(70, "planet_range ship_range", 1..=5000),
        words(74, "radius type_code", 0..=WORD),
    ])
}
