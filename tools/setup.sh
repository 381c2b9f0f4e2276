# Sourced by ./dev: finds or installs the toolchain, and puts it on PATH.

CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/precedent

have() { command -v "$1" >/dev/null; }
checksum() { cat "$@" | cksum | cut -d' ' -f1; }

TOOLS=$CACHE/tools-$(checksum tools/wasm-bindgen/Cargo.lock tools/wasm-bindgen/src/main.rs)

# The oldest versions that will do. Node.js runs TypeScript by itself from 22.18.
MIN_RUST=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
MIN_TRUNK=0.21.14
MIN_BINARYEN=121
MIN_NODE=22.18

# Whether the program $1 is on PATH, in version $2 or later.
have_version() {
  local found
  found=$("$1" --version 2>/dev/null | grep -oE '[0-9]+(\.[0-9]+)*' | sed -n 1p) || return 1
  printf '%s\n' "$2" "$found" | sort -C -t. -k1,1n -k2,2n -k3,3n
}

# Prints a line for each part of the toolchain that PATH lacks, or has too old.
missing_tools() {
  have_version rustc "$MIN_RUST" && have cargo || echo "Rust $MIN_RUST or later"
  [ -d "$(rustc --print sysroot 2>/dev/null)/lib/rustlib/wasm32-unknown-unknown" ] ||
    echo "Rust's wasm32-unknown-unknown target"
  cargo clippy -V >/dev/null 2>&1 && cargo fmt --version >/dev/null 2>&1 || echo "Clippy and rustfmt"
  have_version trunk $MIN_TRUNK || echo "Trunk $MIN_TRUNK or later"
  have_version wasm-opt $MIN_BINARYEN || echo "Binaryen $MIN_BINARYEN or later"
  have_version node $MIN_NODE && have npm || echo "Node.js $MIN_NODE or later, with npm"
}

find_conda() { command -v micromamba || command -v mamba || command -v conda; }

# Makes in the folder $2 the environment that the file $1 describes, unless it is there.
make_environment() {
  [ ! -f "$2/.ready" ] || return 0
  echo "Installing $1 in $2" >&2
  rm -rf "$2"
  local conda
  conda=$(find_conda)
  case $conda in
    *mamba) "$conda" env create -q -y -p "$2" -f "$1" ;;
    *) "$conda" env create -q -p "$2" -f "$1" ;;
  esac
  touch "$2/.ready"
}

use_conda() {
  export CONDA_PREFIX=$CACHE/env-$(checksum environment.yml)
  make_environment environment.yml "$CONDA_PREFIX"
  export PATH=$CONDA_PREFIX/bin:$PATH
  # These select the environment's own C linker.
  local script
  set +u
  for script in "$CONDA_PREFIX"/etc/conda/activate.d/*.sh; do . "$script"; done
  set -u
}

use_rustup() {
  # This leaves the user's default toolchain as it is.
  if ! have_version rustc "$MIN_RUST"; then
    rustup toolchain install "$MIN_RUST" --profile minimal --no-self-update
    export RUSTUP_TOOLCHAIN=$MIN_RUST
  fi
  rustup target add wasm32-unknown-unknown
  rustup component add clippy rustfmt
  local binaryen=binaryen-version_$MIN_BINARYEN system=linux
  [ "$(uname -s)" != Darwin ] || system=macos
  export PATH=$CACHE/trunk/bin:$CACHE/$binaryen/bin:$PATH
  have_version trunk $MIN_TRUNK || cargo install --locked --root "$CACHE/trunk" trunk@$MIN_TRUNK
  if ! have_version wasm-opt $MIN_BINARYEN; then
    mkdir -p "$CACHE"
    curl -fsSL "https://github.com/WebAssembly/binaryen/releases/download/${binaryen#*-}/$binaryen-$(uname -m)-$system.tar.gz" |
      tar -xz -C "$CACHE"
  fi
}

set_up() {
  local missing
  if [ -n "$(missing_tools)" ]; then
    if find_conda >/dev/null; then
      use_conda
    elif have rustup && have_version node $MIN_NODE; then
      use_rustup
    fi
    missing=$(missing_tools)
    if [ -n "$missing" ]; then
      printf 'These are missing or too old:\n%s\n' "$missing" >&2
      echo "Install either micromamba, or rustup and Node.js $MIN_NODE or later; then run this again." >&2
      exit 1
    fi
  fi

  if ! cmp -s package-lock.json node_modules/.installed-lock; then
    npm ci --no-audit --no-fund
    cp package-lock.json node_modules/.installed-lock
  fi
  [ -x "$TOOLS/bin/wasm-bindgen" ] ||
    cargo install -q --locked --path tools/wasm-bindgen --root "$TOOLS" --target-dir "$TOOLS/build"
  export PATH=$TOOLS/bin:$PATH
}

# The headless shell opens each test's page without Chromium's own interface, which is quicker.
find_browser() {
  command -v chromium-headless-shell || command -v chromium || command -v chromium-browser || command -v google-chrome
}

set_up_browser() {
  if [ -n "${CHROMIUM:-}" ] || CHROMIUM=$(find_browser); then
    export CHROMIUM
  elif [ "$(id -u)" = 0 ] && have apt-get; then
    apt-get update -qq
    # Firefox uses Chromium's libraries, libgtk-3-0 and libx11-xcb1.
    DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
      chromium-headless-shell fonts-liberation libgtk-3-0 libx11-xcb1 >/dev/null
    export CHROMIUM=$(find_browser)
  else
    unset CHROMIUM
    npx playwright install chromium
  fi
}

# Playwright drives an ordinary Firefox only if it is recent, so the one on PATH is not used unless FIREFOX names it.
set_up_firefox() {
  if [ -n "${FIREFOX:-}" ]; then
    export FIREFOX
  elif find_conda >/dev/null; then
    local folder=$CACHE/firefox-$(checksum tools/firefox.yml)
    make_environment tools/firefox.yml "$folder"
    export FIREFOX=$folder/bin/firefox
  else
    npx playwright install firefox
  fi
}
