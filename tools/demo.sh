#!/usr/bin/env bash
# Makes docs/images/demo.gif and docs/images/inspector.png from the real window.
# Besides what drive-window.sh needs, it needs ImageMagick and the DejaVu fonts.
. "$(dirname "$0")/drive-window.sh"
images=$repository/docs/images
mkdir -p "$images"

write_project() {
  mkdir -p "$work"/demo/{config,maps,scripts}
  printf 'map = "yard"\n[window]\nwidth = 956\nheight = 590\n' >"$work/demo/config/game.toml"
  printf '[imp]\nspeed = 3.4\nsight = 4.5\nfov = 70\n' >"$work/demo/config/enemies.toml"
  cat >"$work/demo/maps/yard.toml" <<'MAP'
tiles = '''
#################
#i......#......i#
#.......#.......#
#..##.......##..#
#..#.........#..#
#...............#
#i..#...@...#..i#
#...............#
#..#.........#..#
#..##.......##..#
#.......#.......#
#i......#......i#
#################
'''
[legend]
i = "imp"
MAP
  script 'self:move_to(player)' >"$work/demo/scripts/imp.lua"
}

# The enemy, with this line as its movement.
script() {
  cat <<LUA
return {
  initial = "awake",
  states = {
    awake = {
      color = "#ff6b72",
      update = function(self)
        $1
      end,
    },
  },
}
LUA
}

# Draws the script, from standard input, as an editor would show it. $1 is the file's state, and $2 the picture.
draw_editor() {
  local row=0 line y ink
  local draw=(-size 340x464 xc:'#12151d' -font DejaVu-Sans-Mono -pointsize 15
    -fill '#1a1f2a' -draw 'rectangle 0,0 340,44' -fill '#e4e9f2' -annotate +18+28 scripts/imp.lua
    -fill "$([ "$1" = saved ] && echo '#7dd88f' || echo '#ffb454')" -annotate +258+28 "$1")
  while IFS= read -r line; do
    y=$((126 + 26 * row++)) ink='#9aa5ba'
    if [[ $line == "        self:"* ]]; then
      draw+=(-fill '#3a2f22' -draw "rectangle 0,$((y - 18)) 340,$((y + 7))")
      ink='#ffb454'
    fi
    local text=${line#"${line%%[! ]*}"}
    draw+=(-fill "$ink" -annotate "+$((18 + 9 * (${#line} - ${#text})))+$y" "$text")
  done
  convert "${draw[@]}" "$2"
}

# At a quarter of its speed, software rendering keeps up with the scene.
slow_down_and_restart() {
  xdotool key minus key minus
  await reached 20
  xdotool key r
  await eval '! reached 20'
}

# Fifteen pictures for each second of the scene.
animation() {
  local frame=0 typed
  shoot() {
    await reached $((frame * 100 / 15))
    cp "$work/Xvfb_screen0" "$work/shot-$frame.xwd"
    printf '%s\n' "$@" >"$work/shot-$((frame++)).txt"
  }
  write_project
  open_window --root "$work/demo"
  xdotool key l
  slow_down_and_restart
  for _ in {1..24}; do shoot '' move_to; done
  for typed in move_ mo '' f fl fle flee flee_ flee_f flee_fr flee_fro flee_from flee_from flee_from flee_from; do
    shoot edited "$typed"
  done
  script 'self:flee_from(player)' >"$work/demo/scripts/imp.lua"
  for _ in {1..36}; do shoot saved flee_from; done
  xdotool key p

  local pictures=() state call
  for ((index = 0; index < frame; index++)); do
    { read -r state; read -r call; } <"$work/shot-$index.txt"
    script "self:$call(player)" | draw_editor "$state" "$work/editor.png"
    convert "$work/editor.png" \( "$work/shot-$index.xwd" -crop 598x464+0+42 +repage \) +append +repage "$work/frame-$index.png"
    pictures+=("$work/frame-$index.png")
  done
  convert "${pictures[5]}" "${pictures[25]}" "${pictures[42]}" "${pictures[60]}" -append +dither -colors 200 "$work/palette.png"
  convert -delay 7 -loop 0 "${pictures[@]}" +dither -remap "$work/palette.png" -layers optimize "$images/demo.gif"
}

# The sentry is hit twice and chases on. Then the past is tried with a sentry that flees sooner.
inspector() {
  "$FOESMITH" new "$work/examples" >/dev/null
  open_window --root "$work/examples" lab
  slow_down_and_restart
  xdotool keydown w
  await reached 85
  xdotool keyup w
  await reached 190
  xdotool key h key h keydown s
  await reached 275
  xdotool keyup s keydown d
  await reached 440
  xdotool keyup d
  await reached 620
  xdotool key p key equal key equal
  click sentry
  read -r x y < <(place_of '0:01$')
  xdotool mousemove "$x" $((y + 16)) click 1
  await shows 'The past'
  sed -i 's/^flee_hp = [0-9]*/flee_hp = 60/' "$work/examples/config/enemies.toml"
  await shows 'First differs'
  read -r x y < <(place_of '0:04$')
  xdotool mousemove "$x" $((y + 16)) click 1
  await shows 'already active'
  xdotool mousemove 700 20
  await hides Trying
  import -window root "$images/inspector.png"
}

animation
inspector
ls -l "$images/demo.gif" "$images/inspector.png"
