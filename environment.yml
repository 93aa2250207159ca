# The build tools, where rustup cannot supply the wasm32 target. ./dev installs them.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - rust=1.96
  - rust-std-wasm32-unknown-unknown=1.96
  - trunk=0.21.14
  - binaryen=121
