#!/bin/sh
# Grades in shards through GNU parallel, and exits as one run would:
#
#     SHARDS=3 parallel.sh test submissions/* --problem turron --untrusted
#
# For other machines that see this folder, set PARALLEL="--sshloginfile hosts --workdir . -j1".
set -eu
grader=${GRADER:-grader}
shards=${SHARDS:-3}

mkdir -p shards
rm -f shards/shard-*.json
# The verdict is for the merge to give, which also notices a shard that was lost.
seq "$shards" | parallel --quote -I @I@ \
    "$grader" "$@" --quiet --shard "@I@/$shards" --json shards/shard-@I@.json || true
"$grader" merge shards/shard-*.json --json report.json --html report.html
