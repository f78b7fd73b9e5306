//! What a run appends to the files that PHost passes on: messages, records and commands.

use std::collections::BTreeMap;

use super::state::{Appended, Messages, Snapshot, hash};
use crate::qvs::phost::{Game, HOST_COMMANDS, PLAYERS};
use crate::qvs::report::{Event, Report};

const MESSAGES: &str = "mess.ext";

impl Appended {
    fn since(from: usize, file: &[u8]) -> Self {
        Self {
            from,
            bytes: file.len() - from,
            hash: hash([&file[from..]]),
        }
    }

    fn is_in(&self, file: &[u8]) -> bool {
        let rest = file.get(self.from..);
        let bytes = rest.and_then(|rest| rest.get(..self.bytes));
        bytes.is_some_and(|bytes| hash([bytes]) == self.hash)
    }

    fn ends(&self, file: &[u8]) -> bool {
        self.bytes > 0 && self.is_in(file) && file.len() - self.from == self.bytes
    }
}

impl Messages {
    fn texts(&self) -> Appended {
        Appended {
            from: self.from[1],
            bytes: self.bytes,
            hash: self.hash.clone(),
        }
    }

    fn are_in(&self, game: &Game) -> bool {
        self.texts().is_in(game.file(MESSAGES)) && game.message_mark()[0] >= self.from[0]
    }
}

/// Whether all that a run appended is still there.
pub fn has_output_of(run: &Snapshot, game: &Game) -> bool {
    let commands = run.appended.get(HOST_COMMANDS);
    has_mail_of(run, game) && commands.is_none_or(|it| it.is_in(game.file(HOST_COMMANDS)))
}

/// The same for what goes to the players. PHost leaves that alone until the end of its turn.
pub fn has_mail_of(run: &Snapshot, game: &Game) -> bool {
    let mut records = run
        .appended
        .iter()
        .filter(|(name, _)| *name != HOST_COMMANDS);
    run.messages.are_in(game) && records.all(|(name, appended)| appended.is_in(game.file(name)))
}

/// A host may restore the game without these files, which then still end in what a replaced run sent.
pub fn take_back(run: &Snapshot, game: &mut Game) {
    if run.messages.are_in(game) && run.messages.texts().ends(game.file(MESSAGES)) {
        game.truncate_messages(run.messages.from);
    }
    for name in Game::outboxes() {
        if let Some(appended) = run.appended.get(name)
            && appended.ends(game.file(name))
        {
            game.file_mut(name).truncate(appended.from);
        }
    }
}

pub fn send_messages(report: &Report, game: &mut Game) -> Messages {
    let from = game.message_mark();
    for player in PLAYERS {
        let own: Vec<&Event> = report
            .events
            .iter()
            .filter(|event| event.player == player)
            .collect();
        let share_a_message =
            |a: &&Event, b: &&Event| a.title.is_none() && b.title.is_none() && a.link == b.link;
        for events in own.chunk_by(share_a_message) {
            let texts: Vec<&str> = events
                .iter()
                .map(|it| it.in_players_language.as_str())
                .collect();
            let title = events[0].title.as_deref().unwrap_or("QVS");
            game.send(player, events[0].link, title, &texts);
        }
    }
    let Appended { bytes, hash, .. } = Appended::since(from[1], game.file(MESSAGES));
    Messages { from, bytes, hash }
}

/// Appends the records and the commands, and says by file what that added.
pub fn send_records(report: &Report, game: &mut Game) -> BTreeMap<String, Appended> {
    let sizes: Vec<_> = Game::outboxes()
        .map(|name| (name, game.file(name).len()))
        .collect();
    for record in &report.records {
        for encoded in &record.encoded {
            game.append_util(record.player, encoded);
        }
    }
    for command in &report.host_commands {
        game.hand_to_phost(command.player, &command.text);
    }
    let grown = sizes
        .into_iter()
        .filter(|(name, size)| game.file(name).len() > *size);
    grown
        .map(|(name, size)| (name.to_owned(), Appended::since(size, game.file(name))))
        .collect()
}
