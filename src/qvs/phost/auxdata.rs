//! The blocks of `auxdata.hst`. Its header is never changed.

use std::ops::Range;

use super::bytes::{put_word, unsigned_word};

pub const HEADER: usize = 38;
/// PHost 3 has blocks 1 to 6 in a row, without their types and sizes.
const VERSION_3_SIZES: [usize; 6] = [501, 338, 1002, 13_000, 52, 2004];

/// Each block's type and bytes, or what is wrong with the file.
pub fn blocks(file: &[u8]) -> Result<Vec<(usize, Range<usize>)>, String> {
    let mut blocks = Vec::new();
    let mut next = HEADER;
    if file.len() < HEADER {
        return Err(format!("it has {} bytes, less than its header", file.len()));
    }
    match file[0] {
        3 => {
            for (index, size) in VERSION_3_SIZES.into_iter().enumerate() {
                blocks.push((index + 1, next..next + size));
                next += size;
            }
        }
        4 => {
            while next < file.len() {
                let kind = unsigned_word(file, next);
                let start = next + 4;
                next = start + unsigned_word(file, next + 2);
                blocks.push((kind, start..next));
            }
        }
        version => {
            return Err(format!(
                "it is of PHost version {version}, and only 3 and 4 are known"
            ));
        }
    }
    if next > file.len() {
        return Err(format!(
            "it is cut off: it has {} bytes, and its blocks need {next}",
            file.len()
        ));
    }
    Ok(blocks)
}

/// Makes a PHost 4 block at least this long, adding it if it is absent.
pub fn grow(file: &mut Vec<u8>, kind: usize, size: usize) {
    let Ok(blocks) = blocks(file) else {
        return;
    };
    if file[0] != 4 {
        return;
    }
    let block = match blocks.into_iter().find(|(other, _)| *other == kind) {
        Some((_, block)) => block,
        None => {
            // These four bytes are the block's type and a size of 0.
            file.extend((kind as u32).to_le_bytes());
            file.len()..file.len()
        }
    };
    if block.len() < size {
        file.splice(block.end..block.end, vec![0; size - block.len()]);
        put_word(file, block.start - 2, size as i64);
    }
}
