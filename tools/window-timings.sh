#!/usr/bin/env bash
# Prints the window's figures that docs/performance.md gives. Run it on an idle machine.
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

# Prints how long it takes from this command until the text that is its first argument shows.
time_until() {
  local start
  start=$(milliseconds)
  "${@:2}"
  await shows "$1"
  echo "$(($(milliseconds) - start)) ms"
}
processor_time() { awk '{ print $14 + $15 }' "/proc/$game/stat"; }
wait_until_idle() {
  local before=-100
  while (($(processor_time) - before > 20)); do before=$(processor_time) && sleep 1; done
}
set_speed() { sed -i "/^\[boid\]/,/^\[/ s/^speed = .*/speed = $1/" "$work/examples/config/enemies.toml" && await shows Trying; }

start=$SECONDS
FIRST_TEXT='Opening the take' open_window play --root "$work/examples" flock --ticks 36000
await shows 'The past'
echo "ten minutes of flock, simulated from the start: $((SECONDS - start)) s"
start=$SECONDS
xdotool key End
wait_until_idle
echo "three spares for its end, from nothing: $((SECONDS - start)) s"
echo "from selecting an agent there to its reasons: $(time_until '\w+\.lua:\d' xdotool key Tab)"
read -r x y < <(place_of '9:55$')
echo "scrubbing back five seconds: $(time_until '9:5[45]\.' xdotool mousemove "$x" $((y + 16)) click 1)"
for speed in 3 2 1; do
  await hides Trying
  echo "an edit there: $(time_until 'First differs' eval "set_speed $speed; await shows 'Trying the edit'")"
done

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
