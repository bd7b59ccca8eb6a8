#!/usr/bin/env bash
# Makes the pictures in docs/images from the real window: those named (animation, inspector, console, editor), or all.
# Besides what drive-window.sh needs, it needs ImageMagick and the DejaVu fonts.
. "$(dirname "$0")/drive-window.sh"
images=$repository/docs/images
mkdir -p "$images"

write_project() {
  mkdir -p "$work"/demo/{config,maps,scripts}
  printf 'map = "yard"\n[window]\nwidth = 880\nheight = 520\n' >"$work/demo/config/game.toml"
  printf '[imp]\nspeed = 3.4\nsight = 3.5\nfov = 70\n' >"$work/demo/config/enemies.toml"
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
  script '' >"$work/demo/scripts/imp.lua"
}

new_entry='    { name = "flee", color = "gold",
      min_time = 0.9,
      when = function(self)
        return self:distance_to(player) < 2
      end,
      update = function(self)
        self:flee_from(player)
      end },
'

# The enemy, with this text as its first entry.
script() {
  cat <<LUA
return {
  selector = {
$1    { name = "hunt", color = "tomato",
      update = function(self)
        self:move_to(player)
      end },
  },
}
LUA
}

# Draws the script as an editor would show it. $1 is the file's state, $2 the new entry so far, and $3 the picture.
draw_editor() {
  local row=0 line y ink new_rows
  local draw=(-size 372x490 xc:'#0b0d13' -font DejaVu-Sans-Mono -pointsize 13.3
    -fill '#1a1f2a' -draw 'rectangle 0,0 372,41' -fill '#e4e9f2' -annotate +16+26 scripts/imp.lua
    -fill "$([ "$1" = saved ] && echo '#7dd88f' || echo '#ffb454')" -annotate +306+26 "$1")
  new_rows=$(printf %s "$2" | grep -c '' || true)
  while IFS= read -r line; do
    y=$((80 + 24 * row++)) ink='#9aa5ba'
    if ((row > 2 && row <= 2 + new_rows)); then
      draw+=(-fill '#2a241c' -draw "rectangle 0,$((y - 17)) 372,$((y + 7))")
      ink='#ffb454'
    fi
    local text=${line#"${line%%[! ]*}"}
    draw+=(-fill "$ink" -annotate "+$((16 + 8 * (${#line} - ${#text})))+$y" "${text:- }")
  done < <(script "${2:+${2%$'\n'}$'\n'}")
  convert "${draw[@]}" "$3"
}

# At a quarter of its speed, software rendering keeps up with the scene.
slow_down_and_restart() {
  xdotool key minus key minus
  await reached 20
  xdotool key r
  await eval '! reached 20'
}

# A tree gains an entry while it runs. The scene is stepped, four ticks to a picture, so no machine is too slow.
animation() {
  local frame=0 pictures=() typed
  shoot() {
    xdotool key period key period key period key period
    await reached $((++frame * 400 / 60 - 1))
    draw_editor "$1" "$2" "$work/editor.png"
    convert "$work/editor.png" \( "xwd:$work/Xvfb_screen0" -crop 880x490+0+0 +repage \) +append +repage "$work/frame-$frame.png"
    pictures+=("$work/frame-$frame.png")
  }
  write_project
  open_window play --root "$work/demo" --ticks 0
  await shows 'This take'
  await hides 'This take'
  xdotool key l key Tab
  for _ in {1..14}; do shoot '' ''; done
  for ((typed = 10; typed < ${#new_entry}; typed += 10)); do shoot edited "${new_entry:0:typed}"; done
  for _ in {1..6}; do shoot edited "$new_entry"; done
  script "$new_entry" >"$work/demo/scripts/imp.lua"
  await shows Reloaded
  for _ in {1..60}; do shoot saved "$new_entry"; done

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

# The golem is put in its third phase, with two watches and its diagram enlarged.
console() {
  enter() { xdotool type "$1" && await shows "\\Q$1\\E$" && xdotool key "$2" && await shows 'Enter runs'; }
  "$FOESMITH" new "$work/boss" >/dev/null
  open_window --root "$work/boss" boss
  slow_down_and_restart
  click golem
  click Enlarge
  xdotool key i keydown w
  await reached 40
  xdotool keyup w key grave
  await shows 'Enter runs'
  enter 'self.hp' shift+Return
  enter 'self:distance_to(player)' shift+Return
  await reached 450
  enter 'self.hp = self.max_hp * 0.3' Return
  await reached 700
  enter 'self.wisps' Return
  click '0\.25×'
  click '1×'
  xdotool key p
  click 'Lua, with'
  xdotool type 'self:c' && xdotool mousemove 700 20
  await shows change_state
  import -window root "$images/console.png"
}

# An area is marked, and the sentry is given a route with a wait.
editor() {
  over() { xdotool mousemove $((53 + 43 * $1)) $((78 + 43 * $2)); await shows "\\[$1, $2\\]"; }
  "$FOESMITH" new "$work/level" >/dev/null
  open_window --root "$work/level" lab
  xdotool key minus key minus key 6
  await shows 'None yet'
  over 14 10 && xdotool mousedown 1 && over 18 13 && xdotool mouseup 1
  await shows area1
  xdotool key 5
  await shows ROUTES
  for cell in '9 7' '6 8' '6 11' '7 13' '12 13' '12 8'; do
    # shellcheck disable=SC2086
    over $cell && xdotool click 1
  done
  await shows 'Waypoint 6'
  over 7 13 && xdotool click 1
  await shows 'Waypoint 4'
  click '0\.00$'
  await hides ' s$'
  xdotool type 2 && xdotool key Return
  await shows '2 s'
  over 7 13
  await reached 150
  import -window root "$images/editor.png"
}

[ $# -gt 0 ] || set -- animation inspector console editor
for picture; do "$picture"; done
ls -l "$images"
