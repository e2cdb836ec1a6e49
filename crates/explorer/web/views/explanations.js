// What the measures of a network mean, in a player's words.

export const PAGERANK =
  "Imagine going from a move to a nearby reply, then to a reply to that, and so on. " +
  "PageRank is how often you would land on a move: it is high for the moves that play keeps leading to.";
export const CHEIRANK = "CheiRank goes backwards. It is high for the moves that many sequences start from.";
export const HUBS = "A hub is a move that often gets a standard reply, and an authority is such a reply.";
export const EIGENVECTOR =
  "An eigenvector picks out two families of moves that play rarely switches between, such as the opening and the " +
  "endgame. Once play is in one family, it tends to stay there for a while, or to alternate in a regular rhythm.";
export const MIRRORING = "Every move is shown as White's. Black's are mirrored, so …Nf6 from g8 is Ng1-f3 here.";
