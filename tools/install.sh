# shellcheck shell=bash
# Finds or installs the tools that ./dev needs. What it installs itself goes in the user's cache, for every clone to share.

CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/markerlens
BINDGEN=$(sed -n 's/^wasm-bindgen = "=\(.*\)"/\1/p' Cargo.toml)
TRUNK=$(sed -n 's/.*- trunk=//p' environment.yml)
BINARYEN=$(sed -n 's/.*- binaryen=//p' environment.yml)
WASM_OPT_CRATE=0.116.1
OLDEST_RUST=$(sed -n 's/^rust-version = "1\.\(.*\)"/\1/p' Cargo.toml)
GECKODRIVER=0.37.1
AXE=4.14.1
export DENO_NO_UPDATE_CHECK=1

has() {
  command -v "$1" >/dev/null
}

refuse() {
  printf '%s\n' "$@" >&2
  exit 1
}

rustup_will_do() {
  has rustup && (($(rustc --version | cut -d . -f 2) >= OLDEST_RUST)) &&
    rustup target add wasm32-unknown-unknown 2>/dev/null && rustup component add clippy rustfmt 2>/dev/null
}

conda_manager() {
  command -v micromamba || command -v mamba || command -v conda
}

create_conda_environment() {
  conda_manager >/dev/null ||
    refuse "Markerlens needs Rust 1.$OLDEST_RUST or later with its wasm32 target. Install one of these, then run this again:" \
      "  rustup      https://rustup.rs  (if you have it: rustup update)" \
      "  micromamba  https://mamba.readthedocs.io  (mamba and conda work too)"
  echo "Installing Rust and Trunk from conda-forge into $CACHE/conda" >&2
  rm -rf "$CACHE/conda"
  "$(conda_manager)" env create --yes --quiet --prefix "$CACHE/conda" --file environment.yml
  cp environment.yml "$CACHE/conda/"
}

# Debian 12's wasm-opt, version 108, mixes up a module's tables, and the app then cannot start.
wasm_opt_will_do() {
  has wasm-opt && (($(wasm-opt --version | cut -d ' ' -f 3) >= 116))
}

# Ready-made where conda-forge is at hand, as they take a quarter of an hour to compile.
need_trunk_and_wasm_opt() {
  local prefix=$CACHE/trunk-$TRUNK-binaryen-$BINARYEN
  PATH=$prefix/bin:$PATH
  has trunk && wasm_opt_will_do && return
  echo "Installing Trunk and wasm-opt into $prefix" >&2
  if conda_manager >/dev/null; then
    rm -rf "$prefix"
    "$(conda_manager)" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
      "trunk=$TRUNK" "binaryen=$BINARYEN"
  else
    has trunk || cargo install --locked --root "$prefix" "trunk@$TRUNK"
    wasm_opt_will_do || cargo install --locked --root "$prefix" "wasm-opt@$WASM_OPT_CRATE"
  fi
  hash -r
}

need_build_tools() {
  if cmp -s environment.yml "$CACHE/conda/environment.yml"; then
    PATH=$CACHE/conda/bin:$PATH
  elif rustup_will_do; then
    need_trunk_and_wasm_opt
  else
    create_conda_environment
    PATH=$CACHE/conda/bin:$PATH
  fi
  PATH=$CACHE/wasm-bindgen-$BINDGEN/bin:$PATH
  if [[ $(wasm-bindgen --version 2>/dev/null) != "wasm-bindgen $BINDGEN" ]]; then
    cargo install --locked --no-default-features --root "$CACHE/wasm-bindgen-$BINDGEN" "wasm-bindgen-cli@$BINDGEN"
    hash -r
  fi
}

# Takes a command, then the Debian packages that give it.
need_program() {
  has "$1" && return
  local program=$1 as_root=()
  shift
  ((EUID == 0)) || as_root=(sudo)
  if has apt-get && { ((EUID == 0)) || has sudo; }; then
    echo "Installing $* with apt-get" >&2
    "${as_root[@]}" apt-get update --quiet
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet --no-install-recommends "$@"
  fi
  has "$program" || refuse "Install $program with your system's package manager (on Debian: $*), then run this again."
}

# Takes the name of a list of packages in tools/.
need_python() {
  local list=tools/$1.txt environment=$CACHE/python-$1
  if ! cmp -s "$list" "$environment/$1.txt"; then
    need_program python3 python3 python3-venv
    python3 -m venv --clear "$environment"
    "$environment/bin/pip" install --quiet --disable-pip-version-check --requirement "$list"
    cp "$list" "$environment/"
  fi
  PATH=$environment/bin:$PATH
}

need_linters() {
  need_program shellcheck shellcheck
  need_python linters
}

need_chromium() {
  need_program chromedriver chromium chromium-driver fonts-dejavu-core fonts-liberation
}

need_browsers() {
  need_chromium
  has firefox || need_program firefox-esr firefox-esr
  if [[ $OSTYPE == linux* ]]; then
    need_program WebKitWebDriver webkit2gtk-driver
    need_program Xvfb xvfb
  fi
  PATH=$CACHE/geckodriver/bin:$PATH
  has geckodriver || cargo install --locked --root "$CACHE/geckodriver" "geckodriver@$GECKODRIVER"
  export AXE_SCRIPT=$CACHE/axe-$AXE/node_modules/axe-core/axe.min.js
  if [[ ! -f $AXE_SCRIPT ]]; then
    need_program npm npm
    npm install --silent --ignore-scripts --prefix "$CACHE/axe-$AXE" "axe-core@$AXE"
  fi
}
