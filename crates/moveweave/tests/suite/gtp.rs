//! The engine's command and its options. The crate `engines` tests how the engine plays.

use moveweave::{GtpOptions, Predictor};

use crate::support::*;

#[test]
fn lines_are_answered_as_the_protocol_says() {
    let long = format!("play b {}\n", "A".repeat(200_000));
    let lines = [
        &b"\xef\xbb\xbfprotocol_version\r\n\n  \n# a comment\n7\tname # \xff\n12 fly\n"[..],
        b"known_command undo\nknown_command fly\n5\nbo\x01ardsize 9\n",
        long.as_bytes(),
        b"3 quit\nname\n",
    ];
    let ran = Scratch::new().run_with_input(&["gtp", &fixture("model-v1/go")], &lines.concat());
    let responses = [
        "= 2",
        "=7 moveweave",
        "?12 unknown command",
        "= true",
        "= false",
        "?5 unknown command",
        "= ",
        "? syntax error",
        "=3 ",
        "",
    ];
    assert_eq!((ran.status, ran.stdout), (0, responses.join("\n\n")));
    assert_eq!(ran.stderr, "warning: the model was trained on 19x19, and plays worse on 9x9\n");
}

#[test]
fn the_options_reach_the_engine_and_its_refusals_and_warnings_come_back() {
    let predictor = Predictor::open(fixture("model-v1/go")).unwrap();
    for never_resign in [false, true] {
        let options = GtpOptions::default().playouts(300).never_resign(never_resign);
        let mut engine = moveweave::gtp(&predictor, &options).unwrap();
        assert_eq!(engine.send("boardsize 26").unwrap_err().to_string(), "unacceptable size");
        engine.send("boardsize 7").unwrap();
        assert_eq!(engine.take_warnings().len(), 1);

        // Black cannot win against this komi, and one point is still open.
        let black = "C7 C6 D6 A5 B5 C5 D5 D4 D3 A2 B2 C2 D2 D1";
        let white = "E7 E6 E5 F5 G5 E4 E3 E2 F2 G2 E1";
        for (color, stones) in [("black", black), ("white", white)] {
            for stone in stones.split(' ') {
                engine.send(&format!("play {color} {stone}")).unwrap();
            }
        }
        engine.send("komi 30").unwrap();
        assert_eq!(engine.send("genmove b").unwrap() == "resign", !never_resign);
    }
}
