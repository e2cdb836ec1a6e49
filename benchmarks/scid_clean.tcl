# `tkscid scid_clean.tcl PGN BASE` imports the games, marks their duplicates, and prints JSON.

lassign $argv pgn base
proc ::progressCallBack {args} {}

file delete $base.si4 $base.sg4 $base.sn4
set db [sc_base create SCID4 $base]
sc_base import $db $pgn
set copies [sc_base duplicates $db -players 0 -colors 1 -event 0 -site 0 -round 0 -result 0 \
    -year 0 -month 0 -day 0 -eco 0 -moves 1 -skipshort 0 -delete shorter]
puts "{\"copies\": $copies}"
sc_base close $db
exit
