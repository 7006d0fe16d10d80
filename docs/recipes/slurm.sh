#!/bin/bash
# Grades a class as a Slurm job array, then merges the shards.
#
#   slurm.sh SHARDS PROBLEM SUBMISSIONS OUT [further options for `grade`]
#
# Run it from a folder that every node can see, with casegrade on the PATH.
set -euo pipefail

shards=$1 problem=$2 submissions=$3 out=$4
shift 4
mkdir -p "$out.shards"

array=$(sbatch --parsable --array "1-$shards" --cpus-per-task "${CPUS:-2}" \
  --output "$out.shards/%a.log" /dev/stdin "$shards" "$problem" "$submissions" "$out" "$@" <<'JOB'
#!/bin/bash
shards=$1 problem=$2 submissions=$3 out=$4
shift 4
exec casegrade grade "$problem" "$submissions" --jobs "$SLURM_CPUS_PER_TASK" \
  --shard "$SLURM_ARRAY_TASK_ID/$shards" --out "$out.shards/$SLURM_ARRAY_TASK_ID" "$@"
JOB
)

# `merge` refuses an unfinished shard by name, so it runs however the array ended.
sbatch --wait --dependency "afterany:${array%%;*}" --output "$out.shards/merge.log" \
  /dev/stdin "$shards" "$out" <<'JOB' || status=$?
#!/bin/bash
folders=()
for shard in $(seq "$1"); do folders+=("$2.shards/$shard"); done
exec casegrade merge "${folders[@]}" --out "$2"
JOB
cat "$out.shards/merge.log"
exit "${status:-0}"
