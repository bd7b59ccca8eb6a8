#!/usr/bin/env bash
# Builds foesmith for Windows and for ARM Linux, and has Wine and qemu replay takes that were recorded here: the committed
# ones, and a fresh one of every map. With --window, it also opens the Windows window and has it reload a script.
#
# On Debian it needs g++-mingw-w64-x86-64-posix, wine, wine64, g++-aarch64-linux-gnu and qemu-user, and for the window
# what drive-window.sh needs. The standard library is built from source: rustup's rust-src, or the `library` folder that
# RUST_SRC names. FOESMITH names the program that records, CROSS_DIR the folder to build in, and TICKS a fresh take's length.
set -euo pipefail
cd "$(dirname "$0")/.."

windows=x86_64-pc-windows-gnu
arm=aarch64-unknown-linux-gnu
cross=$(realpath -m "${CROSS_DIR:-target/cross}")
windows_features=(--no-default-features)
case "${1:-}" in
  "") ;;
  --window) windows_features=() ;;
  *) echo "usage: $0 [--window]" >&2; exit 2 ;;
esac

if [ -z "${FOESMITH:-}" ]; then
  cargo build
  FOESMITH=$PWD/target/debug/foesmith
fi

# build TARGET LUAU_OPT_LEVEL [FLAG...]. Rust is not optimised, which halves the time and changes no result.
build() (
  export RUSTC_BOOTSTRAP=1
  export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_LINKER=x86_64-w64-mingw32-g++-posix
  export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-g++
  [ -z "${RUST_SRC:-}" ] || export __CARGO_TESTS_ONLY_SRC_ROOT=$RUST_SRC
  cargo build -Zbuild-std --bin foesmith --target "$1" --target-dir "$cross" "${@:3}" \
    --config 'profile.dev.lto="off"' --config profile.dev.opt-level=0 --config 'profile.dev.package."*".opt-level=0' \
    --config "profile.dev.package.mlua-sys.opt-level=$2"
)
build $windows 0 "${windows_features[@]}"
# Only an optimising compiler would fuse multiplications and additions.
build $arm 2 --no-default-features

beside=$cross/$windows/debug
for library in libstdc++-6.dll libgcc_s_seh-1.dll libwinpthread-1.dll; do
  cp "$(x86_64-w64-mingw32-g++-posix -print-file-name=$library)" "$beside"
done
# Wine 8 lacks the library from which Rust takes its random numbers.
x86_64-w64-mingw32-gcc-posix -shared -o "$beside/bcryptprimitives.dll" -x c - -ladvapi32 <<'C'
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID buffer, ULONG length);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE buffer, SIZE_T length) { return SystemFunction036(buffer, length); }
C
export WINEPREFIX=$cross/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml=${WINEDLLOVERRIDES:+;$WINEDLLOVERRIDES}"
on_windows() { wine "$beside/foesmith.exe" "$@"; }
# shellcheck disable=SC2329 # Its name is put together below.
on_arm() { qemu-aarch64 -L /usr/aarch64-linux-gnu "$cross/$arm/debug/foesmith" "$@"; }

fresh=$cross/takes
rm -rf "$fresh"
mkdir "$fresh"
for map in maps/*.toml; do
  name=$(basename "$map" .toml)
  # Thousands of agents would take an emulator very long.
  agents=$("$FOESMITH" sim "$name" --ticks 1 | grep -oP '\d+(?= agents?,)')
  ticks=$((agents > 500 ? 60 : ${TICKS:-1200}))
  "$FOESMITH" sim "$name" --seed 2 --ticks $ticks --record "$fresh/$name.take" >/dev/null
done

status=0
for take in tests/takes/repeatable/*.take "$fresh"/*.take; do
  # An emulator is so slow that the clock would stop scripts.
  sed 's|"config/game.toml":"|&limits.tick_seconds = 3600\\n|' "$take" >"$cross/unhurried.take"
  for platform in windows arm; do
    said=$("on_$platform" replay "$cross/unhurried.take" 2>&1) || status=1
    printf '%-8s%s\n' $platform "$(tail -n1 <<<"$said")"
  done
done

if [ "${1:-}" = --window ]; then
  source tools/drive-window.sh
  on_windows new "$work/project" >/dev/null
  rm -rf "$WINEPREFIX"/drive_c/users/*/AppData/Local/foesmith
  wine "$beside/foesmith.exe" --root "$work/project" lab &
  game=$!
  await shows 'all controls'
  await reached 50
  echo "-- Saved." >>"$work/project/scripts/sentry.lua"
  await shows 'Reloaded scripts/sentry.lua'
  cp "$work/Xvfb_screen0" "$cross/window.xwd"
  echo "The Windows window played and reloaded. Its picture is $cross/window.xwd."
fi
exit $status
