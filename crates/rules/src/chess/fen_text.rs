//! Splits a FEN into its fields, in the various forms in which people and programs write it.

/// Returns the fields of a FEN, which may come as a PGN tag, as EPD, or from a web address.
///
/// Castling rights that name the corner files, as `HAha` does, become `KQkq`. Nothing is checked.
pub fn fen_fields(text: &str) -> Vec<String> {
    let text = text.trim();
    let is_only_tags = text.starts_with('[') && text.ends_with(']');
    let mut tags = text.split(['[', ']']).filter(|_| is_only_tags);
    let text = tags.find_map(after_label).or_else(|| after_label(text)).unwrap_or(text);
    let text = text.trim().trim_matches(['"', '\'']).replace("%20", " ");

    let words = text.split(|c: char| c.is_whitespace() || c == '_').filter(|word| !word.is_empty());
    let mut fields: Vec<String> = words.map(String::from).collect();
    if let Some(board) = fields.first_mut().filter(|board| board.contains("://")) {
        let before_ranks = board.rmatch_indices(['/', '=']).nth(7);
        board.drain(..before_ranks.map_or(0, |(at, _)| at + 1));
    }
    if let Some(rights) = fields.get_mut(2) {
        let letters = [('H', "K"), ('A', "Q"), ('h', "k"), ('a', "q")];
        *rights =
            letters.iter().fold(rights.clone(), |text, (file, side)| text.replace(*file, side));
    }
    // EPD has operations such as `bm Nf3;` in place of the two counters, or after them.
    let is_opcode = |word: &String| word.len() > 1 && word.starts_with(char::is_alphabetic);
    if let Some(counters) = fields.iter().skip(4).position(is_opcode) {
        fields.truncate(4 + counters);
    }
    fields
}

/// Returns the text after a leading `FEN` or `FEN:`, or `None` without that label.
fn after_label(text: &str) -> Option<&str> {
    let (label, rest) = text.trim_start().split_at_checked(3)?;
    label.eq_ignore_ascii_case("fen").then(|| rest.trim_start_matches(':'))
}

#[test]
fn every_usual_spelling_gives_the_same_fields() {
    let board = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR";
    for text in [
        format!("{board} b HAha -"),
        format!("{board}_b_KQkq_-"),
        format!("FEN: {board} b KQkq -"),
        format!("[SetUp \"1\"]\n[FEN \"{board} b KQkq -\"]"),
        format!("[FEN \"{board} b KQkq -\"]"),
        format!("{board} b KQkq - bm e5; id \"a test\";"),
        format!("https://example.org/analysis/{board}_b_KQkq_-"),
    ] {
        assert_eq!(fen_fields(&text), [board, "b", "KQkq", "-"], "{text}");
    }
}
