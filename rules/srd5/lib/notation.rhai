// Arithmetic on the dice that the tables write, such as "2d6+3".

// Multiplies the dice and leaves the numbers alone, as a critical hit does.
fn times(notation, factor) {
    let result = "";
    for term in notation.split("+") {
        let parts = term.split("d");
        result += if parts.len() == 1 { `+${term}` } else { `+${factor * parse_int(parts[0])}d${parts[1]}` };
    }
    result.sub_string(1)
}

fn highest(notation) {
    let sum = 0;
    for term in notation.split("+") {
        let parts = term.split("d");
        sum += parse_int(parts[0]) * parse_int(parts.get(1) ?? "1");
    }
    sum
}

// Finds the number in a list such as ["dex 5", "con 10"], or gives ().
fn number_of(entries, key) {
    for entry in entries {
        let words = entry.split(" ");
        if words[0] == key {
            return parse_int(words[1]);
        }
    }
}
