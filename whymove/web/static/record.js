// A game as a document: its main line with tags, comments and result, and its side lines. A record never changes.
// Every line lists all its moves from the start.

export const sharedPlies = (line, other) => {
  const parting = line.findIndex((move, ply) => move !== other[ply]);
  return parting < 0 ? line.length : parting;
};

export const startsWith = (line, start) => sharedPlies(start, line) === start.length;

export const linesOf = (record) => [record.moves, ...record.variations];

// `loaded` counts the plies that came with the game, which no undo takes away. `logged` is its number in a study.
export function newRecord(given) {
  const blank = { result: "*", tags: {}, comments: {}, marks: {}, variations: [], loaded: 0, logged: null };
  return { ...blank, ...given, id: Math.random() };
}

// A line that goes on from another takes its place, unless that is a game with a result.
export function withLine(record, line) {
  const lines = linesOf(record);
  if (lines.some((known) => startsWith(known, line))) return record;
  const isClosed = record.result !== "*" && record.moves.length;
  const extended = lines.findIndex((known, index) => (index || !isClosed) && startsWith(line, known));
  const [moves, ...variations] = extended < 0 ? [...lines, line] : lines.with(extended, line);
  return { ...record, moves, variations };
}

// Cuts one line down to so many plies. What other lines share with it stays.
export function withoutEnd(record, line, plies) {
  const lines = linesOf(record);
  const cut = lines.findIndex((known) => startsWith(known, line));
  const [moves, ...others] = lines.with(cut, lines[cut].slice(0, cut ? plies : Math.max(plies, record.loaded)));
  const rest = { ...record, moves: moves.length ? moves : (others[0] ?? []), variations: [] };
  return others.reduce(withSideLine, rest);
}

const withSideLine = (record, line) =>
  linesOf(record).some((known) => startsWith(known, line))
    ? record
    : { ...record, variations: [...record.variations, line] };
