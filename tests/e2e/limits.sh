#!/usr/bin/env bash
# Input past each limit of docs/limits.md is refused in little memory, and input at it is taken.
# shellcheck source=tests/support/limits.sh
source "$(dirname "$0")/../support/limits.sh"

# What is no file.
refuses "/dev/zero: is a device" capped inspect /dev/zero
refuses "/dev/zero: is a device" capped run /dev/zero
refuses "small: is a folder, where a file is needed" capped inspect $dump --rules small
mkfifo idle
refuses "idle: is a pipe with nothing in it" capped inspect idle
"${as_user[@]}" touch locked && chmod 0 locked
refuses "locked: Permission denied" capped inspect locked
mkdir -m 0 closed
refuses "closed: Permission denied" capped inspect closed
ln -s loop loop
refuses "loop: Too many levels of symbolic links" capped inspect ./loop
exits 0 ibtwin inspect <(cat $dump)
refuses "is larger than the limit of 16 MiB" ibtwin run <(yes)

# In a folder they are passed over, and listed.
mkdir odd
cp $dump odd
mv idle locked closed loop odd
ln -s . odd/circle
exits 0 capped inspect odd --json
json out '[.files[] | select(.skipped) | "\(.path) \(.skipped)"] | join("; ")' "odd/circle a link to a folder; odd/closed Permission denied; odd/idle not an ordinary file; odd/locked Permission denied; odd/loop not an ordinary file"
chmod 700 odd/closed

# Sizes. These files are sparse.
truncate -s $((2 ** 30 + 1)) huge
refuses "huge: is larger than the limit of 1 GiB" capped inspect huge
truncate -s $((2 ** 24 + 1)) huge
for option in --rules --site --columns --platform; do
    refuses "huge: is larger than the limit of 16 MiB" capped inspect $dump $option ./huge
done
refuses "huge: is larger than the limit of 16 MiB" capped run huge
ibtwin import small.yaml -o huge.trace >out
truncate -s $((2 ** 38 + 1)) huge.trace
refuses "huge.trace: is larger than the limit of 256 GiB" capped inspect huge.trace
# A trace may pass the limit of other files. Zeros read as an append that was not finished.
truncate -s $((2 ** 30 + 1)) huge.trace
sed 's/1d/1d\nstart: 2027-01-01/' small.yaml >later.yaml
ibtwin import later.yaml --append -o huge.trace >out
exits 0 ibtwin import huge.trace -o copy.trace
says out "Wrote 2 snapshots"
if ! sanitized; then
    truncate -s 900M huge
    refuses "ibtwin: out of memory" capped inspect huge
fi

# Lines and columns.
{ cat $dump && repeat $((2 ** 22)) '#'; } >long
exits 0 capped inspect long
echo '#' >>long
refuses "long:$(wc -l <long): the line is longer than the limit of 4 MiB" capped inspect long
repeat $((2 ** 25 + 1)) $'\n' >long
refuses "long:33554433: the file is past the limit of 33,554,432 lines" within 800 inspect long
echo "Serial$(repeat 4095 ,)Note"$'\n'MT1 >wide.csv
exits 0 capped inspect $dump --schedule wide.csv
echo "MT2$(repeat 4096 ,)x" >>wide.csv
refuses "wide.csv:3: the row is past the limit of 4,096 columns" capped inspect $dump --schedule wide.csv

# yaml TEXT: standard input, as the lines after a scenario's first, is refused with the text.
yaml() {
    { echo "$FABRIC" && cat; } >bad.yaml
    refuses "bad.yaml:$1" capped run bad.yaml
}
echo "seed: $(repeat 31 '[')$(repeat 31 ']')" | yaml "2: 'seed' must be a single value"
echo "seed: $(repeat 32 '[')$(repeat 32 ']')" | yaml "2: the YAML is nested deeper than the limit of 32 levels"
{ echo seed: && repeat 1000000 '- '; } | yaml "3: the YAML is nested deeper than the limit of 32 levels"
{ echo -n 'seed: ' && repeat 4000000 '['; } | yaml "2: with any aliases written out, the file is past the limit of 500,000 values"
{ echo faults: && repeat 600000 $'- a\n'; } | yaml "499994: with any aliases written out, the file is past the limit of 500,000 values"
{ echo faults: && seq -f '- &a%g 1' 5000; } | yaml "4099: the file is past the limit of 4,096 anchors"
seq -f 'key%g: 1' 5000 | yaml "4097: the mapping is past the limit of 4,096 keys"
{
    echo 'a0: &a0 [x]'
    for i in {1..9}; do echo "a$i: &a$i [$(repeat 10 "*a$((i - 1)),")]"; done
} | yaml "8: with any aliases written out, the file is past the limit of 500,000 values"
echo "a: &a $(repeat 1000000 x)"$'\n'"b: [$(repeat 20 '*a,')]" | yaml "3: with its aliases written out, the file is past the limit of 16 MiB"
echo 'faults: &a [*a]' | yaml "2: no anchor is called 'a'"
printf 'seed: &a 1\nwear: &a 2\n' | yaml "3: two anchors are called 'a'"
printf -- '---\nfaults: [{kind: dark}]\n' | yaml "3: a second YAML document starts here"
printf -- '---\n%s\nduration: 1d\nfaults: [&one {kind: dark}, *one]\n---\n' "$FABRIC" >aliases.yaml
exits 0 capped run aliases.yaml --json
same "$(findings out)" dark=2

# JSON.
repeat 100000 '[' >deep.json
refuses "deep.json:1: the JSON is nested deeper than the limit of 2,048 levels" capped inspect $dump --since deep.json

# Fabrics and durations.
echo 'fabric: {preset: h100-ndr, nodes: 9000}' >bad.yaml
refuses "and a subnet has 49,151" capped run bad.yaml
refuses "and a subnet has 49,151" capped inspect --design h100-ndr:9000
refuses "a subnet has a limit of 49,151 LIDs" capped inspect --design h100-ndr:4294967298
# switches COUNT PORTS: a dump of switches without cables.
switches() { seq -f "Switch $2 \"S-%016.0f\" # \"leaf\" base port 0 lid 1 lmc 0" "$1"; }
switches 262145 1 >crowd
refuses "the fabric is past the limit of 262,144 devices" capped inspect crowd
switches 8300 254 >crowd
refuses "the fabric is past the limit of 2,097,152 ports" capped inspect crowd
echo 'duration: 3661d' | yaml "2: 'duration' is past the limit of 3,660 days"
echo 'duration: 1e300y' | yaml "2: 'duration' is past the limit of 3,660 days"
printf '%s\nduration: 3660d\n' "$FABRIC" >decade.yaml
exits 0 capped run decade.yaml

# Host lists and flags.
for list in 'a[1-262145]' 'a[1-999][1-999][1-999]' 'a[1-999999999999999999]'; do
    refuses "the list is past the limit of 262,144 hosts" capped bench small.yaml --nodes "$list"
done
repeat 1000 $'a[1-60000]\n' >hosts
refuses "hosts:5: the list is past the limit of 262,144 hosts" capped bench small.yaml --hostfile hosts
refuses "longer than the limit of 255 bytes" capped bench small.yaml --nodes "$(repeat 255 a)[1-9]"
refuses "--nodes up to 131072" capped bench --platform h100-ndr --nodes 131073
refuses "from 1s to 30d" capped bench small.yaml --for 31d
refuses "from 1s to 366d" ibtwin exec small.yaml -- "$IBTWIN" collect -o never --every 1d --for 367d
refuses "--gpus must be a multiple of 8, from 16 to 16" capped plan small.yaml --gpus -8
refuses "--gpus must be a multiple of 8, from 16 to 16" capped plan small.yaml --gpus 2147483640
refuses "out of range" capped plan small.yaml --gpus 99999999999
refuses "-j must be from 1 to 1,024" capped test small.yaml -j 1025
refuses "--timeout must be from 1 to 604,800" capped test small.yaml --timeout 604801
refuses "--runs must be from 1 to 1,000,000" capped campaign --runs 1000001
refuses "--nodes must be from 2 to 65,536" capped campaign --nodes 65537
refuses "1,000" capped campaign --shard 1/1001
refuses "7,300 days" ibtwin exec small.yaml -- "$IBTWIN" advance 7300d
repeat 4097 a >token
refuses "token: is longer than the limit of 4 KiB" capped serve small.yaml --port 0 --token-file token
