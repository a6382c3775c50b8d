#!/bin/sh
# Grades in shards with GNU parallel. The exit code is the one that a single run would give.
# For example:
#
#     SHARDS=3 MERGE_FLAGS="--upload grades.csv" parallel.sh class moodle.zip --roster worksheet.csv
#
# To use other machines that share this folder, set
# PARALLEL="--sshloginfile hosts --workdir . -j1".
set -eu
grader=${GRADER:-grader}
shards=${SHARDS:-3}

mkdir -p shards
rm -f shards/shard-*.json
# Ignore the shards' exit codes. The merge decides the result, and notices a lost shard.
seq "$shards" | parallel --quote -I @I@ \
    "$grader" "$@" --quiet --shard "@I@/$shards" --json shards/shard-@I@.json || true
# shellcheck disable=SC2086 # The flags are split into words.
"$grader" merge shards/shard-*.json --json report.json --html report.html ${MERGE_FLAGS:-}
