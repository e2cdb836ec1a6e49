# `tkscid scid.tcl PGN BASE POSITION PAWNS` times Scid's searches, and prints JSON.
# POSITION and PAWNS are lines of moves. The material is a rook and a pawn against a rook.

lassign $argv pgn base position pawns
proc ::progressCallBack {args} {}

if {![file exists $base.si4]} {
    set new [sc_base create SCID4 $base]
    sc_base import $new $pgn
    sc_base close $new
}
set db [sc_base open SCID4 $base]

proc play {line} {
    sc_game new
    sc_move addSan {*}$line
}

# Scid caches its last tree searches, so each search is timed once, after a different warm-up.
proc measure {search} {
    set microseconds [lindex [time {uplevel #0 $search}] 0]
    set games [sc_filter count $::db dbfilter]
    return "{\"games\": $games, \"seconds\": [expr {$microseconds / 1e6}]}"
}

play {d4 d5}
sc_search board RESET Exact false false
sc_filter search $db dbfilter board

play $position
lappend rows [measure {sc_search board RESET Exact false false}]
lappend rows [measure {sc_filter search $db dbfilter board}]
play $pawns
lappend rows [measure {sc_search board RESET Pawns false false}]
lappend rows [measure {
    sc_search material -filter RESET -flip 0 -range {0 999} -length 1 \
        -wr {1 1} -br {1 1} -wp {1 1} -bp {0 0} -wq {0 0} -bq {0 0} \
        -wb {0 0} -bb {0 0} -wn {0 0} -bn {0 0} -wm {0 0} -bm {0 0}
}]
puts "{\"searches\": \[[join $rows ,]\]}"
exit
