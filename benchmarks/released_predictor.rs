// prediction.py appends this to the `predictor.rs` of release 8372e0c, which offers no way to call
// its predictor. It does what prediction_speed.rs does with ours.

impl Predictors {
    /// The weights are untrained, which changes none of the work.
    pub fn time(games: &str) {
        use moveweave_rules::{Color, Kind, Play, go};

        let parse = |word| go::parse_move(word, 19).unwrap();
        let games: Vec<Vec<_>> =
            games.lines().map(|line| line.split(' ').map(parse).collect()).collect();
        let model = Softmax::<ALL>::new();
        let communities = vec![0; Pattern::Diamond.catalogue().size()];
        Pattern::Atari.catalogue();
        let mut odds = Vec::new();
        let mut points = 0;

        let start = std::time::Instant::now();
        for moves in &games {
            let play = Play {
                kind: Kind::Go { size: 19 },
                first_player: Color::Black,
                setup_black: &[],
                setup_white: &[],
                moves,
            };
            let mut board = go::Board::new(19);
            let mut describer = Describer::new(&communities);
            for (index, &mv) in moves.iter().enumerate() {
                describer.describe(&board, play, index);
                model.odds(&describer.features, &mut odds);
                points += std::hint::black_box(&odds).len();
                describer.note(&board, play, index);
                board.replay(play.mover(index), mv);
            }
        }
        println!(r#"{{"seconds": {}, "points": {points}}}"#, start.elapsed().as_secs_f64());
    }
}
