#!/usr/bin/env bash
# A full disk, a closed pipe or a kill loses nothing, and leaves no file or process behind.
# shellcheck source=tests/support/ordinary.sh
source "$(dirname "$0")/../support/ordinary.sh"

printf 'fabric: {preset: h100-ndr, nodes: 2}\nduration: 2d\nfaults: [{kind: dark, count: 3}]\n' >small.yaml
printf 'fabric: {preset: h100-ndr, nodes: 2}\nduration: 2d\nstart: 2027-01-01\n' >later.yaml
printf 'fabric: {preset: h100-ndr, nodes: 256}\nduration: 3660d\nstart: 2028-01-01\n' >slow.yaml
mkdir kept
ibtwin import small.yaml -o small.trace >out
ibtwin import later.yaml -o later.trace >out
LOG=$IBTWIN_FIXTURES/nccl/sagging.log
ibtwin bench --platform h100-ndr --nodes 2 | sed '/ibtwin/d' >sound.log

state() { find kept -mindepth 1 -printf '%p\n' -type f -exec cksum {} + | sort; }
snapshots() { ibtwin import "$1" -o copy.trace --force | grep -o '[0-9]* snapshots'; }

# Standard output.
printers=("--help" "--version" "inspect --help" "list" "list --json" "new site" "run small.yaml"
    "inspect small.trace --json" "plan small.trace" "bench small.trace" "accept small.trace"
    "monitor small.trace" "diff small.trace later.trace" "export small.trace -o exported")
for printer in "${printers[@]}"; do
    exits 2 bash -c "\"\$0\" $printer >/dev/full" "$IBTWIN"
    same "$(cat err)" "ibtwin: cannot write the output: No space left on device"
done
closed_pipe() {
    python3 -c 'import os, subprocess, sys
reader, writer = os.pipe()
os.close(reader)
sys.exit(subprocess.call(sys.argv[1:], stdout=writer))' "$IBTWIN" "$@"
}
refuses "cannot write the output: Broken pipe" closed_pipe inspect small.trace
refuses "cannot write the output: Broken pipe" closed_pipe list --json
# Without standard output, its number must not go to the trace.
exits 2 bash -c "\"\$0\" import small.yaml -o closed.trace >&-" "$IBTWIN"
says err "done, but cannot write the output"
cmp closed.trace small.trace

# full BYTES COMMAND...: as if the disk filled when a file had that size. Messages go through a pipe.
full() { { prlimit --fsize="$1" "${@:2}" 2>&1 >/dev/null | cat >&2; }; }

# Each command that writes one file: over an old one, as a new one, and to a full device.
writers=("new site -o" "inspect small.trace --html" "inspect small.trace --markdown"
    "inspect small.trace --write-mapping" "plan small.trace --punch-list" "plan small.trace --html"
    "accept small.trace --punch-list" "accept small.trace --html" "monitor small.trace --html"
    "bench small.trace --html" "bench --compare $LOG --markdown"
    "bench --platform h100-ndr --calibrate sound.log -o")
echo precious >kept/old
before=$(state)
for writer in "${writers[@]}"; do
    read -ra words <<<"$writer"
    refuses "kept/new: cannot write the file: File too large" full 20 "$IBTWIN" "${words[@]}" kept/new
    [[ $writer == new* ]] && continue
    refuses "kept/old: cannot write the file: File too large" full 20 "$IBTWIN" "${words[@]}" kept/old --force
done
same "$(state)" "$before"
refuses "kept: cannot write the file: Is a directory" ibtwin inspect small.trace --html kept
refuses "no/page: cannot write the file: No such file" ibtwin inspect small.trace --html no/page
refuses "/dev/full: cannot write the file: No space left" "${as_user[@]}" "$IBTWIN" inspect small.trace --html /dev/full

# Permissions and links stay, and /dev/stdout is no file to replace.
chmod 600 kept/old
ln -s old kept/link
ibtwin inspect small.trace --markdown kept/link --force >text
same "$(stat -c '%a %F' kept/old) $(readlink kept/link)" "600 regular file old"
ibtwin inspect small.trace --markdown /proc/self/fd/1 >both
cat kept/old text | cmp - both

# Traces and exports.
cp small.trace kept/trace
ibtwin export later.trace -o kept/export >out
before=$(state)
size=$(stat -c %s small.trace)
for writer in "import later.trace -o" "import later.trace --anonymise -o" "accept later.trace -o"; do
    read -ra words <<<"$writer"
    for path in kept/trace kept/new; do
        refuses "$path: cannot write the trace: File too large" full 5000 "$IBTWIN" "${words[@]}" $path --force
    done
done
refuses "cannot write the trace: File too large" full $((size + 999)) "$IBTWIN" import later.trace --append -o kept/trace
# The first file fits, and is held back with the others.
size=$(stat -c %s kept/export/fabric.ibnetdiscover)
refuses "cannot write the file: File too large" full $((size + 99)) "$IBTWIN" export small.trace -o kept/export
same "$(state)" "$before"

# What a command reads is not written over, by whatever name.
for writer in "inspect --html" "inspect --markdown" "inspect --write-mapping" "plan --punch-list" "accept --punch-list" "accept --pairs" \
    "accept -o" "import --anonymise -o"; do
    read -ra words <<<"$writer"
    refuses "./kept/trace: is read by this command" ibtwin "${words[@]}" ./kept/trace kept/trace
done
refuses "site.yaml: is read by this command" ibtwin inspect small.trace --site kept/export/site.yaml --html kept/export/site.yaml
refuses "sound.log: is read by this command" ibtwin bench --calibrate sound.log -o sound.log
refuses "kept/export/: is read by this command" ibtwin export kept/export -o kept/export/
same "$(state)" "$before"

collect_until_full() {
    "$IBTWIN" collect -o collected >out
    local size status=0
    size=$(stat -c %s collected)
    prlimit --fsize=$((3 * size)) "$IBTWIN" collect -o collected --every 1h --for 9d 2>err || status=$?
    same "$status" 2
    says err "collected: cannot write the trace: File too large"
    "$IBTWIN" import collected -o collected.copy >out
    [[ $(cat out) == "Wrote "[1-9]*" snapshots to collected.copy." ]] || fail "$(cat out)"
}
on_twin collect_until_full small.yaml

# interrupt SIGNAL ARGUMENT...: once ibtwin has written a megabyte, and has a child at work.
interrupt() {
    env --default-signal "$IBTWIN" "${@:2}" >out 2>err &
    local pid=$! status=0
    writing() { (($(sed -n 's/^wchar: //p' "/proc/$pid/io") > 1000000)); }
    eventually writing
    kill -s "$1" $pid
    wait $pid 2>/dev/null || status=$?
    same "$(kill -l $status)" "$1"
}
for signal in INT TERM KILL; do
    interrupt $signal run slow.yaml --record kept/trace --force
    interrupt $signal import slow.yaml -o kept/new
done
same "$(state)" "$before"
interrupt KILL import slow.yaml --append -o kept/trace
same "$(snapshots kept/trace)" "2 snapshots"
ibtwin import later.trace --append -o kept/trace >out
same "$(snapshots kept/trace)" "4 snapshots"
