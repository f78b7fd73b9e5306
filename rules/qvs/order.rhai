// The steps of a turn: missions by number, hooks by the name of their file. Each mission goes
// through its ships by rising id. Any other runs where its `after` or `before` says, or else last.
const ORDER = [666, 667, 668, 669, 680, 670, 678, 679, 671, 672, 673, 674, "workers_pay", 676, 677];
