# Functions for scripts that drive the window on a display of their own. Source it from bash.
# Needs Xvfb, a Vulkan driver (Mesa's software one will do) and xdotool.
# FOESMITH names the program to run; without it, a release build is made.

set -euo pipefail
repository=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
if [ -z "${FOESMITH:-}" ]; then
  cargo build --release --manifest-path "$repository/Cargo.toml"
  FOESMITH=$repository/target/release/foesmith
fi

work=$(mktemp -d)
game=
Xvfb -displayfd 3 -noreset -screen 0 1280x800x24 -fbdir "$work" 3>"$work/display" 2>/dev/null &
server=$!
trap 'kill $game $server 2>/dev/null; wait; rm -rf "$work"' EXIT

# Repeats a command until it succeeds, for up to five minutes.
await() {
  local deadline=$((SECONDS + 300))
  until "$@"; do
    [ $SECONDS -lt $deadline ] || { echo "gave up waiting for: $*" >&2; exit 1; }
    sleep 0.005
  done
}

await test -s "$work/display"
DISPLAY=:$(cat "$work/display")
export DISPLAY FOESMITH_SCREEN_TEXT=$work/screen.txt WINIT_X11_SCALE_FACTOR=1 XDG_RUNTIME_DIR=$work XDG_STATE_HOME=$work/state
unset WAYLAND_DISPLAY

# Whether a text on screen begins with this Perl pattern.
shows() { grep -qsP "^\d+\t\d+\t$1" "$FOESMITH_SCREEN_TEXT"; }
hides() { ! shows "$1"; }
# The x and y of that text, once it is there.
place_of() { await shows "$1"; grep -m1 -P "^\d+\t\d+\t$1" "$FOESMITH_SCREEN_TEXT" | cut -f1,2; }
# shellcheck disable=SC2046
click() { xdotool mousemove $(place_of "$1") click 1; }
# Whether the scene's clock, in its first minute, has reached so many hundredths of a second.
reached() { awk -F'\t' -v goal="$1" '$3 ~ /^0:..\...$/ { ok = substr($3, 3) * 100 >= goal } END { exit !ok }' "$FOESMITH_SCREEN_TEXT"; }

# Opens the window with these arguments, and waits for its hints or for FIRST_TEXT.
open_window() {
  [ -z "$game" ] || { kill "$game"; wait "$game" || true; }
  rm -rf "$FOESMITH_SCREEN_TEXT" "$XDG_STATE_HOME"
  "$FOESMITH" "$@" &
  game=$!
  await shows "${FIRST_TEXT:-all controls}"
  xdotool windowfocus --sync "$(xdotool search --sync --onlyvisible --pid "$game")"
}
