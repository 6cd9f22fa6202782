# shellcheck shell=bash
# shellcheck disable=SC2154 # `runs` and `plain` are the caller's
# Measuring, and the rows of the benchmark's tables. Works in a scratch folder, which it removes.

missed=0
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit

calculate() { awk "BEGIN { printf \"%s\", $1 }"; }

# measure COMMAND...: sets `seconds` to the median wall time, and `megabytes` to the most memory that
# any one process held. With CLOCK=processor the time is the processor's. A command that fails ends
# the benchmark.
measure() {
    local run started elapsed kibibytes busy
    for ((run = 0; run < runs; run++)); do
        started=$EPOCHREALTIME
        /usr/bin/time -o usage -f '%M %U+%S' "$@" >output
        elapsed="$EPOCHREALTIME - $started"
        read -r kibibytes busy <usage
        [[ ${CLOCK:-} != processor ]] || elapsed=$busy
        echo "$(calculate "$elapsed") $kibibytes"
    done >samples
    read -r seconds megabytes < <(sort -g samples | awk '
        { seconds[NR] = $1; if ($2 > peak) peak = $2 }
        END { print seconds[int((NR + 1) / 2)], peak * 1024 / 1e6 }')
}

# judge CONDITION: ends a row.
judge() {
    if [[ $(calculate "($1)") == 1 ]]; then
        echo " yes |"
    else
        echo " **no** |"
        missed=$((missed + 1))
    fi
}

table() {
    printf '\n| %s |\n' "$1"
    sed -E 's/[^|]+/---/g; s/.*/|&|/' <<<"$1"
}

# within LABEL SECONDS MEGABYTES COMMAND...: "-" is for no limit on memory.
within() {
    local label=$1 most_s=$2 most_mb=$3 limit="$2 s"
    shift 3
    [[ $most_mb == - ]] || limit+=", $most_mb MB"
    measure "$@"
    printf '| %s | %.2f s | %.0f MB | %s |' "$label" "$seconds" "$megabytes" "$limit"
    judge "$seconds <= $most_s && $megabytes <= ${most_mb/#-/$megabytes}"
}

# grows LABEL SMALL-SIZE LARGE-SIZE SMALL-SOURCE LARGE-SOURCE COMMAND...: ten times the size may
# cost 13 times as much, and another ratio in proportion.
grows() {
    local label=$1 small_size=$2 large_size=$3 small=$4 large=$5
    shift 5
    measure "$@" "$small"
    local small_s=$seconds small_mb=$megabytes ratio time_ratio memory_ratio
    measure "$@" "$large"
    ratio=$(calculate "$large_size / $small_size")
    time_ratio=$(calculate "$seconds / $small_s")
    memory_ratio=$(calculate "$megabytes / $small_mb")
    printf '| %s | %.1f | %.1f (%.2f to %.2f s) | %.1f (%.0f to %.0f MB) |' "$label" "$ratio" \
        "$time_ratio" "$small_s" "$seconds" "$memory_ratio" "$small_mb" "$megabytes"
    judge "$time_ratio <= 1.3 * $ratio && $memory_ratio <= 1.3 * $ratio"
}

# beats LABEL SECONDS OTHER-SECONDS LEAST-RATIO
beats() {
    printf '| %s | %.2f s | %.2f s | %.1f | %s |' "$1" "$2" "$3" "$(calculate "$3 / $2")" "$4"
    judge "$3 / $2 >= $4"
}

# costs LABEL MOST-RATIO COMMAND...: against the command in the array `plain`. The two take turns, so
# that a change in the machine's load falls on both.
costs() {
    local turns=$runs runs=1 turn ours others
    for ((turn = 0; turn < turns; turn++)); do
        measure "${plain[@]}"
        echo -n "$seconds "
        measure "${@:3}"
        echo "$seconds"
    done >turns
    others=$(cut -d ' ' -f 1 turns | sort -g | sed -n "$(((turns + 1) / 2))p")
    ours=$(cut -d ' ' -f 2 turns | sort -g | sed -n "$(((turns + 1) / 2))p")
    printf '| %s | %.2f s | %.2f s | %.2f | %s |' "$1" "$ours" "$others" "$(calculate "$ours / $others")" "$2"
    judge "$ours / $others <= $2"
}

# smaller LABEL FILE MEGABYTES
smaller() {
    megabytes=$(calculate "$(stat -c %s "$2") / 1e6")
    printf '| %s | %.1f MB | %s MB |' "$1" "$megabytes" "$3"
    judge "$megabytes < $3"
}
