// Answers with the player's own text, so that `check_space` sees how a command's letters are read.

const COMMAND = #{ addon: "space", verb: "echo", arguments: #{ text: "text" } };

fn run(player, args) {
    say(`${args.text} has ${args.text.len()} letters.`);
}
