//! Little-endian numbers in a file's bytes. Nothing here fails on a file that is too short.

/// A signed word; 0 past the end.
pub fn word(bytes: &[u8], offset: usize) -> i64 {
    bytes
        .get(offset..)
        .and_then(<[u8]>::first_chunk)
        .map_or(0, |word| i16::from_le_bytes(*word).into())
}

pub fn unsigned_word(bytes: &[u8], offset: usize) -> usize {
    usize::from(word(bytes, offset) as u16)
}

pub fn long(bytes: &[u8], offset: usize) -> u32 {
    bytes
        .get(offset..)
        .and_then(<[u8]>::first_chunk)
        .map_or(0, |long| u32::from_le_bytes(*long))
}

/// Overwrites bytes, unless they lie past the end.
pub fn put(bytes: &mut [u8], offset: usize, new: &[u8]) {
    if let Some(old) = bytes.get_mut(offset..offset + new.len()) {
        old.copy_from_slice(new);
    }
}

pub fn put_word(bytes: &mut [u8], offset: usize, value: i64) {
    put(bytes, offset, &(value as i16).to_le_bytes());
}
