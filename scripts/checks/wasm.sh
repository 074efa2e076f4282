#!/usr/bin/env bash
# Checks that the API builds for a browser, which has no threads and runs no native code.
set -euo pipefail

target=wasm32-unknown-unknown
flags=()
if [ ! -d "$(rustc --print target-libdir --target $target)" ] && ! rustup target add $target; then
  # shellcheck source=scripts/rust-source.sh
  source scripts/rust-source.sh
  find_rust_source
  export RUSTC_BOOTSTRAP=1
  flags=("-Zbuild-std=std,panic_abort")
fi
cargo clippy --locked -p fairground-api --no-default-features --target $target "${flags[@]}" -- -D warnings
