// What the measures of a network mean, in a player's words.

export const PAGERANK =
  "Go from a move to a nearby answer, then to an answer to that, and so on. " +
  "PageRank is how often you would land on a move: it is high for the moves that play keeps leading to.";
export const CHEIRANK =
  "CheiRank goes backwards. It is high for the moves that start things, and that many sequences flow from.";
export const HUBS = "A hub is a move that draws the stock answers, and an authority is such an answer.";
export const EIGENVECTOR =
  "An eigenvector picks out two families of moves that play is slow to cross between, such as the opening and the " +
  "endgame. Once play is in one family, it tends to stay there for a while, or to swing to and fro in a set rhythm.";
export const MIRRORING = "Every move is shown as White's. Black's are mirrored, so …Nf6 from g8 is Ng1-f3 here.";
