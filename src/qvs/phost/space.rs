//! The records of minefields, ion storms, wormholes and Ufos.

use std::collections::BTreeMap;

use super::bytes::{put, put_word};
use super::game::{Game, MORE_MINES};
use super::layout::Table;
use super::wormholes;

const MOST_MINEFIELDS: i64 = 10_000;
const MOST_UFOS: usize = 1000;
/// A storm's record repeats here whether its voltage is odd.
const STORM_GROWS: usize = 10;

/// Records by id.
pub type Objects = BTreeMap<i64, Vec<u8>>;

/// The file that holds a record, the record's offset, and the size of that file when it is whole.
fn locate(table: Table, id: i64) -> (&'static str, usize, usize) {
    let (size, count) = (table.record_size(), table.least_count());
    let index = id as usize - 1;
    if table == Table::Minefield && index >= count {
        let whole = size * (MOST_MINEFIELDS as usize - count);
        return (MORE_MINES, size * (index - count), whole);
    }
    let start = table.header();
    (table.file(), start + size * index, start + size * count)
}

fn is_alive(table: Table, record: &[u8]) -> bool {
    let sign = table.sign_of_life().unwrap_or_default();
    table.number(record, sign) != 0
}

impl Game {
    /// The highest id that the table's files can hold.
    pub fn last_object_id(&self, table: Table) -> i64 {
        match table {
            Table::Minefield => MOST_MINEFIELDS,
            Table::Ufo => {
                let in_file = self.file(table.file()).len() / table.record_size();
                in_file.clamp(table.least_count(), MOST_UFOS) as i64
            }
            _ => table.least_count() as i64,
        }
    }

    /// The records that are in use.
    pub fn objects(&self, table: Table) -> Objects {
        if table == Table::Wormhole {
            return wormholes::read(self.file(table.file()));
        }
        let mut objects = Objects::new();
        let mut last = self.last_object_id(table);
        if table == Table::Minefield && self.file(MORE_MINES).iter().all(|&byte| byte == 0) {
            last = table.least_count() as i64;
        }
        for id in 1..=last {
            let (name, start, _) = locate(table, id);
            if let Some(record) = self.file(name).get(start..start + table.record_size())
                && is_alive(table, record)
            {
                objects.insert(id, record.to_vec());
            }
        }
        objects
    }

    /// Makes these the table's objects. Only the records that differ are touched.
    pub fn set_objects(&mut self, table: Table, mut objects: Objects) {
        objects.retain(|_, record| is_alive(table, record));
        let old = self.objects(table);
        if objects == old {
            return;
        }
        if table == Table::Wormhole {
            let text = wormholes::rewrite(self.file(table.file()), &objects);
            *self.file_mut(table.file()) = text;
            return;
        }
        for (id, record) in &old {
            if !objects.contains_key(id) {
                let mut record = record.clone();
                table.set(&mut record, table.sign_of_life().unwrap_or_default(), 0);
                self.put_object(table, *id, record);
            }
        }
        for (id, record) in objects {
            if old.get(&id) != Some(&record) {
                self.put_object(table, id, record);
            }
        }
    }

    fn put_object(&mut self, table: Table, id: i64, mut record: Vec<u8>) {
        if table == Table::IonStorm {
            let grows = table.number(&record, "voltage") & 1;
            put_word(&mut record, STORM_GROWS, grows);
        }
        let (name, start, whole) = locate(table, id);
        let file = self.file_mut(name);
        if file.len() < whole {
            file.resize(whole, 0);
        }
        put(file, start, &record);
    }

    pub fn storm_name(&self, id: i64) -> String {
        self.name("storm.nm", 0, id)
            .unwrap_or_else(|| "Storm".to_owned())
    }

    /// The files of all these tables.
    pub fn space_files() -> impl Iterator<Item = &'static str> {
        Table::IN_SPACE
            .map(Table::file)
            .into_iter()
            .chain([MORE_MINES])
    }
}
