#!/usr/bin/env bash
# Runs once, when Gradescope builds the image. Add whatever else the programs need.
set -euo pipefail

export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install --yes --no-install-recommends @PACKAGES@
