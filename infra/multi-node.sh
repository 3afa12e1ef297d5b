#!/usr/bin/env bash
# Both papers on several nodes: multi-node.sh SHARED_FOLDER GPUS_A_NODE NODE...
# Run it on the first node. Every node needs this environment and SHARED_FOLDER at the same paths,
# and the first needs pdsh and SSH without a password to all of them.
set -euo pipefail

folder=$1 gpus=$2
shift 2
hosts=$(IFS=,; echo "$*")

mediadialog init "$folder" --preset interview \
  --set "compute.hosts=[$hosts]" --set "compute.processes=$gpus" --set compute.zero_stage=1
cd "$folder"
mediadialog run
