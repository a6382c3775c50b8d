#!/bin/sh
# Grades in shards, as a Slurm job array. Run it in a folder that the nodes share.
# The exit code is the one that a single run would give. For example:
#
#     SHARDS=8 MERGE_FLAGS="--upload grades.csv" slurm.sh class moodle.zip --roster worksheet.csv
#
# sbatch takes further options from the environment, such as SBATCH_PARTITION.
set -eu
grader=${GRADER:-grader}
shards=${SHARDS:-3}

mkdir -p shards
rm -f shards/shard-*.json
# Ignore the tasks' exit codes. The merge decides the result, and notices a lost task.
sbatch --wait --array="1-$shards" --cpus-per-task=1 --job-name=grader --output=shards/shard-%a.log \
    /dev/stdin "$grader" "$@" << 'TASK' || true
#!/bin/sh
exec "$@" -j "$SLURM_CPUS_PER_TASK" --shard auto --json "shards/shard-$SLURM_ARRAY_TASK_ID.json"
TASK
# shellcheck disable=SC2086 # The flags are split into words.
"$grader" merge shards/shard-*.json --json report.json --html report.html ${MERGE_FLAGS:-}
