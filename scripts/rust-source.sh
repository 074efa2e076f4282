#!/usr/bin/env bash
# Sourced by a script that builds Rust's standard library for a target. It lets Cargo find the
# library's source: rustup's copy, or conda-forge's.

find_rust_source() {
  local library=lib/rustlib/src/rust/library version fetched
  [ ! -d "$(rustc --print sysroot)/$library" ] || return 0
  version=$(rustc --version | cut -d ' ' -f 2)
  fetched=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)/target/rust-src-$version
  if [ ! -d "$fetched/$library" ] && command -v micromamba >/dev/null; then
    micromamba create -qy -p "$fetched" -c conda-forge --no-deps "rust-src=$version"
  fi
  if [ -d "$fetched/$library" ]; then
    # Cargo has no other setting for this.
    export __CARGO_TESTS_ONLY_SRC_ROOT=$fetched/$library
  else
    rustup component add rust-src
  fi
}
