#!/usr/bin/env bash
# Prints the window's figures that docs/window.md gives. Run it on an idle machine.
. "$(dirname "$0")/drive-window.sh"
# Mesa's software driver then fills no pixels, which is the work that a graphics card would do.
export LP_NO_RAST=true
"$FOESMITH" new "$work/examples" >/dev/null
milliseconds() { echo $((${EPOCHREALTIME/./} / 1000)); }
median() { sort -n | awk '{ all[NR] = $1 } END { print "median", all[int((NR + 1) / 2)], "ms, worst", all[NR], "ms" }'; }

# From writing a script until the frame with its error, or without it, has gone to the display.
save_to_screen() {
  local file=$work/examples/scripts/sentry.lua start
  for _ in {1..15}; do
    sleep 0.3
    start=$(milliseconds)
    echo 'not Lua' >"$file"
    await shows scripts/sentry.lua:1
    echo $(($(milliseconds) - start))
    cp "$repository/scripts/sentry.lua" "$file"
    await hides scripts/sentry.lua:1
  done | median
}

frame_preparation() {
  for _ in {1..15}; do
    sleep 0.3
    grep -oP 'Preparing a frame takes \K[\d.]+' "$FOESMITH_SCREEN_TEXT"
  done | median
}

open_window --root "$work/examples" lab
echo "save to screen, playing: $(save_to_screen)"
xdotool key p
echo "save to screen, paused: $(save_to_screen)"

# Selecting an agent at the end of a paused minute simulates all of that minute again.
xdotool key r key equal key equal key equal
await shows '1:0\d\.'
xdotool key p
sleep 1
start=$(milliseconds)
xdotool key Tab
await shows 'cfg\.'
echo "select after $(grep -oP '\t\K1:\d\d\.\d\d' "$FOESMITH_SCREEN_TEXT" | head -1) of lab: $(($(milliseconds) - start)) ms"

open_window --root "$work/examples" horde
await reached 100
xdotool key p
sleep 1
click Performance
await shows Preparing
# The pointer keeps moving, so that frames are drawn while the scene is paused and takes no processor time.
while kill -0 "$game" 2>/dev/null; do xdotool mousemove 700 20 sleep 0.05 mousemove 702 20 sleep 0.05 || break; done 2>/dev/null &
sleep 3
echo "preparing a frame of horde, following the player: $(frame_preparation)"
for _ in {1..10}; do xdotool mousemove 460 380 click --repeat 6 --delay 5 5; done
sleep 3
echo "preparing a frame of horde, all on screen: $(frame_preparation)"
