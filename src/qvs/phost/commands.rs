//! The commands that players send to add-ons, and those that an add-on hands to PHost.

use super::game::{Game, HOST_COMMANDS, PLAYERS};

/// A line of `xterncmd.ext`, such as `3: gate: open 17`.
pub struct CommandLine {
    pub player: i64,
    /// All after the player's number.
    pub text: String,
}

impl CommandLine {
    fn parse(line: &str) -> Option<Self> {
        let (player, text) = line.split_once(':')?;
        let player = player.trim().parse().ok()?;
        PLAYERS.contains(&player).then(|| Self {
            player,
            text: text.trim().to_owned(),
        })
    }

    /// What follows `name:` or `name`, if the line starts so.
    pub fn to_addon(&self, name: &str) -> Option<&str> {
        let divides = |character: char| character == ':' || character.is_whitespace();
        let (addressee, rest) = self.text.split_once(divides).unwrap_or((&self.text, ""));
        let is_meant = addressee.eq_ignore_ascii_case(name);
        is_meant.then(|| rest.trim_start_matches(divides))
    }
}

impl Game {
    fn lines_of_commands(&self) -> impl Iterator<Item = String> {
        let lines = self
            .file("xterncmd.ext")
            .split(|byte| b"\r\n".contains(byte));
        lines.map(|line| self.charset.decode(line))
    }

    /// The first line names the turn before this one. If it names an earlier one, this is that turn.
    pub fn turn_of_outdated_commands(&self) -> Option<i64> {
        let first = self.lines_of_commands().next()?;
        let turn = first.split_whitespace().next()?.parse().ok()?;
        (turn != 0 && turn < self.turn() - 1).then_some(turn)
    }

    /// What the players have sent in this turn, in the order of the file. An outdated file has been
    /// obeyed already.
    pub fn command_lines(&self) -> Vec<CommandLine> {
        if self.turn_of_outdated_commands().is_some() {
            return Vec::new();
        }
        self.lines_of_commands()
            .filter_map(|line| CommandLine::parse(&line))
            .collect()
    }

    /// Appends a command that PHost is to carry out in a player's name.
    pub fn hand_to_phost(&mut self, player: i64, command: &str) {
        let line = self.charset.encode_lossy(&format!("{player}: {command}\n"));
        let file = self.file_mut(HOST_COMMANDS);
        if file.last().is_some_and(|&last| last != b'\n') {
            file.push(b'\n');
        }
        file.extend(line);
    }
}
