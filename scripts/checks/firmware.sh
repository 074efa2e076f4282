#!/usr/bin/env bash
# Tests the firmware's game logic on the host, and proves that the HEX file matches the source.
set -euo pipefail

scripts/install-tools
(
  cd firmware
  cargo fmt --all --check
  cargo clippy --locked -p tin-can-alley --all-targets -- -D warnings
  cargo test --locked -p tin-can-alley
)
scripts/build-firmware --check
