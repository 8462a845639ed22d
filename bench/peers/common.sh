# What the scripts that time whole processes share.
export LC_ALL=C
shopt -s inherit_errexit

# One X server serves every run, so its start and its memory are not charged to F3D.
[ -n "${UNDER_XVFB:-}" ] || UNDER_XVFB=1 exec xvfb-run --auto-servernum "$0" "$@"

root=$(cd "$(dirname "$0")/../.." && pwd)
rastrum=${RASTRUM:-$root/build/release/bin/rastrum}
f3d=${F3D:-f3d}
work=$(mktemp -d)
out=$work/out
mkdir "$out"
trap 'rm -rf "$work"' EXIT

# Prints the median seconds and the peak megabytes of a command that writes $out/0.png.
measure() {
    rm -f "$out"/*
    /usr/bin/time --format %M --output "$work/kilobytes" "$@" >&2
    [ -s "$out/0.png" ] || { echo "no picture from: $*" >&2; return 1; }
    hyperfine --shell none --style none --runs "${RUNS:-10}" --command-name run \
        --prepare "find ${out@Q} -type f -delete" --export-csv "$work/times.csv" "${*@Q}" >&2
    awk -F, -v kilobytes="$(<"$work/kilobytes")" 'NR == 2 { print $4, kilobytes / 1024 }' \
        "$work/times.csv"
}

# Takes the names of the first column and of the peer.
print_heading() {
    echo "| $1 | Rastrum ms | $2 ms | Times faster | Rastrum MB | $2 MB | Share of memory |"
    echo "|---|---|---|---|---|---|---|"
}

# Takes a name, and what `measure` printed for us and for the peer.
print_row() {
    awk -v name="$1" '{
        printf "| %s | %.0f | %.0f | %.1f | %.0f | %.0f | %.2f |\n",
            name, 1000 * $1, 1000 * $3, $3 / $1, $2, $4, $2 / $4
    }' <<<"$2 $3"
}
