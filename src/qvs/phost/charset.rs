//! Code page 437, in which names and messages are written.

use oem_cp::code_table::{DECODING_TABLE_CP437, ENCODING_TABLE_CP437};

/// A padded name as text. Control characters become spaces, so that a name cannot start a line.
pub fn decode_text(bytes: &[u8]) -> String {
    let name = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
    oem_cp::decode_string_complete_table(name, &DECODING_TABLE_CP437)
        .replace(char::is_control, " ")
        .trim_end()
        .to_owned()
}

/// `None` if the code page lacks one of the characters.
pub fn encode_text(text: &str) -> Option<Vec<u8>> {
    oem_cp::encode_string_checked(text, &ENCODING_TABLE_CP437)
}
