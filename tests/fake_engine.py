"""An engine for tests that answers at once, and misbehaves on request.

Usage: fake_engine.py LOG. It speaks UCI, or KataGo's protocol if `analysis` is among its arguments.
FAKE_FAULT names a fault, which comes after FAKE_AFTER searches in all. The log has a line for each
process and each search. The UCI engine knows only pawn moves, of which it plays the first.
"""

import json
import os
import subprocess
import sys
import time

LOG, FAULT = sys.argv[1], os.environ.get("FAKE_FAULT")


def log(*words):
    with open(LOG, "a") as file:
        print(*words, file=file)


def say(line):
    print(line, flush=True)


def is_faulty():
    """Acts out the faults that need no protocol, and returns whether another one is due."""
    with open(LOG) as file:
        searches = sum(line.startswith("search") for line in file)
    if not FAULT or searches < int(os.environ.get("FAKE_AFTER", 0)):
        return False
    if FAULT == "die":
        sys.exit("out of memory")
    if FAULT == "hang":
        log("process", subprocess.Popen(["sleep", "600"]).pid)
        log("hanging")
        time.sleep(600)
    while FAULT == "babble":
        say("info string thinking " + "\x1b[2J" * 50)
    return True


def pawn_move(fen):
    ranks, side = fen.split()[0].split("/"), fen.split()[1]
    rows = ["".join("." * int(c) if c.isdigit() else c for c in rank) for rank in ranks]
    pawn, home, step = ("P", 6, -1) if side == "w" else ("p", 1, 1)
    file = next(x for x in range(8) if rows[home][x] == pawn and rows[home + step][x] == ".")
    return f"{'abcdefgh'[file]}{8 - home}{'abcdefgh'[file]}{8 - home - step}"


def uci():
    for words in map(str.split, sys.stdin):
        if words[0] == "uci":
            say("id name Fake 1\r\nuciok\r")
        elif words[0] == "isready":
            say("readyok")
        elif words[0] == "position":
            fen = " ".join(words[2:])
        elif words[0] == "go" and is_faulty():
            say("bestmove e2e5" if FAULT == "illegal" else f"bestmove {pawn_move(fen)}")
        elif words[0] == "go":
            log("search", fen)
            say(f"info depth 1 score cp 100 pv {pawn_move(fen)} a1a8")
            say(f"info depth 2 score cp 900 lowerbound pv {pawn_move(fen)}")
            say(f"info string score cp 500 pv {pawn_move(fen)}\nbestmove {pawn_move(fen)}")


def katago():
    for query in map(json.loads, sys.stdin):
        info = {"winrate": 0.5, "scoreLead": 0, "visits": 1, "pv": ["A1"]}
        answer = {"id": query["id"], "moveInfos": [info]}
        if "action" not in query and is_faulty():
            illegal = answer | {"moveInfos": [info | {"pv": ["Z99"]}]}
            answer = illegal if FAULT == "illegal" else {"id": query["id"], "error": "no luck"}
        elif "action" not in query:
            log("search", json.dumps(query))
            say(json.dumps({"id": query["id"], "warning": "only a test"}))
        say(json.dumps(answer))


log("process", os.getpid())
katago() if "analysis" in sys.argv else uci()
