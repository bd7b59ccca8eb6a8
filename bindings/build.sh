# Builds the C library, and installs the Python package and its tools in a virtual environment. Source it from bash.
# It sets `repository`, `library` (the folder of the C library) and `work` (a scratch folder), and leads PATH to that Python.

set -euo pipefail
repository=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cd "$repository"
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$repository/target/bindings}
library=$CARGO_TARGET_DIR/release
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-$work} PYTHONDONTWRITEBYTECODE=1

[ -d "$CARGO_TARGET_DIR/venv" ] || python3 -m venv "$CARGO_TARGET_DIR/venv"
PATH=$CARGO_TARGET_DIR/venv/bin:$PATH
pip install --quiet --disable-pip-version-check -r bindings/python/requirements-dev.txt
pip install --quiet --disable-pip-version-check --force-reinstall ./bindings/python
cargo build --locked --release --manifest-path bindings/c/Cargo.toml

# Makes a LÖVE game with no window in $work/NAME, from its main.lua.
make_game() {
  mkdir "$work/$1"
  cp "$2" bindings/love/tests/conf.lua bindings/love/foesmith.lua "$work/$1"
}
cp "$library/libfoesmith.so" "$work"
