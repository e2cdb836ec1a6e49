# `tkscid scid_open.tcl import BASE PGN` makes a new database.
# `tkscid scid_open.tcl search BASE LINE` opens it and finds the position after a line of moves.
# `tkscid scid_open.tcl tree BASE LINE` times only that search, after another one.
# Each prints JSON.

lassign $argv job base argument
proc ::progressCallBack {args} {}

proc find {line} {
    sc_game new
    sc_move addSan {*}$line
    return [lindex [time {sc_filter search $::db dbfilter board}] 0]
}

if {$job eq "import"} {
    file delete $base.si4 $base.sg4 $base.sn4
    set db [sc_base create SCID4 $base]
    sc_base import $db $argument
    puts "{\"games\": [sc_base numGames $db]}"
    sc_base close $db
    exit
}

set db [sc_base open SCID4 $base]
if {$job eq "tree"} {
    find {d4 d5}
    set seconds [expr {[find $argument] / 1e6}]
    puts "{\"games\": [sc_filter count $db dbfilter], \"seconds\": $seconds}"
} else {
    find $argument
    puts "{\"games\": [sc_filter count $db dbfilter]}"
}
exit
