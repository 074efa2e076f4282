#!/usr/bin/env bash
# Compiles the fuzz targets, without running them.
set -euo pipefail

cargo fmt --check --manifest-path fuzz/Cargo.toml
# With the same versions and folder, it reuses some of the main workspace's check.
cp Cargo.lock fuzz/
cargo clippy --manifest-path fuzz/Cargo.toml --no-default-features --target-dir target -- -D warnings
