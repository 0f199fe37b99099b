#!/usr/bin/env bash
# Remakes the pictures in docs/images by driving the real window on a virtual display.
# Run "make build test" first: that builds ./tokay and installs Xvfb, openbox and xdotool.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
program=${TOKAY:-$root/tokay}
scratch=$(mktemp -d -t shots.XXX)
started=()
trap 'kill "${started[@]}" 2>/dev/null; rm -rf "$scratch"' EXIT

Xvfb -displayfd 3 -nolisten tcp -screen 0 1600x1000x24 3>"$scratch/display" 2>/dev/null &
started+=($!)
until [ -s "$scratch/display" ]; do sleep 0.1; done
DISPLAY=:$(cat "$scratch/display")
export DISPLAY XDG_CONFIG_HOME=$scratch FYNE_SCALE=1 LANG=en_US.UTF-8
openbox >/dev/null 2>&1 &
started+=($!)

cp -r testdata/cases/{forced,fat-manual,unwind-tables} "$scratch"
cp testdata/profiles/firefox-esr-153.json.gz "$scratch/before.json.gz"
cp testdata/profiles/firefox-157.json.gz "$scratch/after.json.gz"
cp -r internal/app/codeview/testdata "$scratch/code"
mkdir -p docs/images "$scratch/tokay"
cd "$scratch"

# launch THEME ARGUMENT... opens a fresh window and waits for its names.
launch() {
  printf '{"version": 1, "theme": "%s", "windowWidth": 1360, "windowHeight": 820}' "$1" >tokay/settings.json
  rm -rf tokay/views
  shift
  "$program" "$@" &
  tokay=$!
  started+=("$tokay")
  window=$(xdotool search --sync --onlyvisible --name ' Tokay')
  sleep 5
}

quit() {
  key ctrl+q
  wait "$tokay"
}

key() { for name in "$@"; do xdotool key "$name" sleep 0.6; done; }
point() { xdotool mousemove --window "$window" "$1" "$2" sleep 0.3; }
click() { point "$1" "$2" && xdotool click 1 sleep 0.6; }
type_in() { xdotool type "$1" && sleep 0.8; }

drag() {
  point "$1" "$3" && xdotool mousedown 1
  point $((($1 + $2) / 2)) "$3"
  point "$2" "$3" && xdotool mouseup 1
}

shot() {
  sleep 1.5
  import -window "$window" -strip "PNG24:$root/docs/images/$1.png"
}

away() { point 700 40; }

# The demo's banner offers its symbols.
supply_symbols() { click 1235 346 && sleep 2; }

launch light --demo
supply_symbols
key ctrl+shift+f
away && shot findings
key Down Return
away && shot call-tree
key s
shot source
key Escape Escape BackSpace ctrl+4
away && shot flame-graph
key alt+1 ctrl+7
away && sleep 4 && shot libraries
quit

launch dark --demo
supply_symbols
drag 895 1050 250
key z alt+2 ctrl+5
away && shot stack-chart
key ctrl+6 ctrl+f && type_in Render,Reflow,LongTask,setTimeout,GC && key Down Down Down
away && shot markers
quit

launch light code/total.json
key ctrl+p && type_in total && key Return a h
away && shot assembly
mogrify -crop 1360x264+0+532 +repage -strip "$root/docs/images/assembly.png" # the panel alone
quit

launch light forced/profile.json --symbols forced/symbols
key ctrl+7
shot other-build
quit

launch light fat-manual/profile.json --symbols fat-manual/symbols
key ctrl+7
shot architectures
quit

launch light unwind-tables/profile.json --symbols unwind-tables/symbols
key ctrl+8
shot health
quit

launch light before.json.gz after.json.gz
key ctrl+d Down Return
click 135 193 # JavaScript
away && shot compare
quit
