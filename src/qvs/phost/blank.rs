//! The files of a PHost 4 game with nothing in it, and a plain ship list of our own.

use std::collections::BTreeMap;

use super::auxdata;
use super::bytes::{put, put_word};
use super::game::{AUXDATA, Game};
use super::layout::Table;

/// The size of each block in a 999-ship game.
const BLOCKS: [(usize, usize); 10] = [
    (1, 501),
    (2, 338),
    (3, 2000),
    (4, 13_000),
    (5, 52),
    (6, 4000),
    (7, 7992),
    (9, 3996),
    (12, 7992),
    (13, 1024),
];

pub fn blank_files(pconfig: &str) -> BTreeMap<&'static str, Vec<u8>> {
    let mut auxdata = vec![0; auxdata::HEADER];
    auxdata[..2].copy_from_slice(&[4, 1]);
    for (kind, size) in BLOCKS {
        auxdata::grow(&mut auxdata, kind, size);
    }
    let slots = (0..11)
        .flat_map(|_| 1..=20u16)
        .flat_map(u16::to_le_bytes)
        .collect();
    let mut general = vec![0; 288];
    for player in 0..11 {
        put_word(&mut general, 46 + 2 * player, 1);
    }
    let mut files = BTreeMap::from([
        (AUXDATA, auxdata),
        ("truehull.dat", slots),
        ("gen.hst", general),
        ("pconfig.src", pconfig.into()),
        ("nextturn.hst", vec![0; 20]),
        ("lastturn.hst", vec![0; 20]),
        ("xyplan.dat", vec![0; 3000]),
        ("planet.nm", vec![b' '; 10_000]),
        ("race.nm", vec![b' '; 682]),
        ("mines.hst", vec![0; 6000]),
        ("storm.nm", vec![b' '; 1000]),
        ("shipxy.hst", vec![0; 8 * 999]),
        ("cloakc.hst", vec![0; 4 * 999]),
    ]);
    for table in Table::REQUIRED {
        let mut file = 500u16.to_le_bytes()[..table.header()].to_vec();
        for id in 1..=table.least_count() as i64 {
            file.extend(record(table, id));
        }
        files.insert(table.file(), file);
    }
    files
}

fn record(table: Table, id: i64) -> Vec<u8> {
    let part = [
        ("tritanium", id),
        ("duranium", id),
        ("molybdenum", id),
        ("money", 10 * id),
        ("mass", 1),
        ("price", id),
    ];
    let numbers = match table {
        Table::Ship | Table::Base => vec![("id", id)],
        Table::Hull => vec![
            ("tritanium", 10),
            ("duranium", 20),
            ("molybdenum", 30),
            ("money", 100),
            ("mass", 100),
            ("tech", 1),
            ("tank", 400),
            ("hold", 200),
            ("crew", 100),
            ("engines", 2),
            ("max_beams", 4),
            ("max_launchers", 4),
        ],
        Table::Engine if id == 9 => [&part[..], &[("tech", 10)]].concat(),
        Table::Engine | Table::Beam | Table::Torpedo => [&part[..], &[("tech", id)]].concat(),
        _ => Vec::new(),
    };
    let mut record = vec![0; table.record_size()];
    for (name, value) in numbers {
        table.set(&mut record, name, value);
    }
    if table.header() == 0 {
        table.set(
            &mut record,
            "name",
            format!("{} {id}", table.name().to_uppercase()),
        );
    }
    record
}

impl Game {
    /// Makes it the middle of the next turn's run, as PHost would.
    pub fn begin_next_turn(&mut self) {
        let turn = self.turn();
        let old_stamp = self.file("nextturn.hst")[..18].to_vec();
        put(self.file_mut("lastturn.hst"), 0, &old_stamp);
        put(self.file_mut(AUXDATA), 2, &old_stamp);
        put_word(self.file_mut(AUXDATA), 20, turn);
        put(
            self.file_mut("nextturn.hst"),
            0,
            format!("01-01-{}12:00:00", 2001 + turn).as_bytes(),
        );
        put_word(self.file_mut("nextturn.hst"), 18, turn + 1);
        self.file_mut("xterncmd.ext").clear();
        self.truncate_messages([0, 0]);
        for name in Self::outboxes() {
            self.file_mut(name).clear();
        }
    }

    pub fn place_planet(&mut self, id: i64, position: [i64; 2], name: &str) {
        let [x, y] = position;
        let index = id as usize - 1;
        put_word(self.file_mut("xyplan.dat"), 6 * index, x);
        put_word(self.file_mut("xyplan.dat"), 6 * index + 2, y);
        self.set_name("planet.nm", id, name);
    }

    pub fn name_storm(&mut self, id: i64, name: &str) {
        self.set_name("storm.nm", id, name);
    }

    fn set_name(&mut self, file: &'static str, id: i64, name: &str) {
        let name = self.charset.encode_lossy(&format!("{name:20.20}"));
        put(self.file_mut(file), 20 * (id as usize - 1), &name);
    }
}
