#!/bin/sh
# shellcheck shell=sh
# Reads an InfiniBand fabric with this site's own tools, and packs one archive for `ibtwin inspect`.
# It changes no setting and clears no counter. It writes only in the current folder, and sends
# nothing anywhere, but for the commands that TRAYS asks for. Ctrl-C packs what it has so far.
#
# Run it on a host with an active port on the fabric, as a user who may open /dev/infiniband/umad*:
#
#     OPENSM_CONF=/etc/opensm/opensm.conf OPENSM_LOG=/var/log/opensm.log sh collect.sh
#
# Every setting is optional.
: "${CA:=}" "${CA_PORT:=1}" # the adapter and port to use, such as mlx5_0
: "${OPENSM_CONF:=}"        # the master subnet manager's files; keys are left out of the copy
: "${OPENSM_LOG:=}"
: "${PARTITIONS_CONF:=}"
: "${MLXLINK:=auto}"        # yes, no, or auto: only if ibdiagnet gave no BER or no cables
: "${TABLES:=no}"           # yes adds the forwarding tables, which static routing is modelled on
: "${TRAYS:=}"              # the trays of NVL72 racks, with spaces between: each is read over ssh
: "${FABRIC_SECONDS:=1800}" # the patience with a tool that reads the whole fabric
: "${DEVICE_SECONDS:=30}"   # and with one that reads a device
: "${IBDIAGNET_CONF:=/etc/ibutils2/ibdiag.conf}"

site=fabric
expected_switches=0

set -u
umask 077
PATH=$PATH:/usr/sbin:/sbin
LC_ALL=C
TZ=UTC
export PATH LC_ALL TZ

say() {
    printf '%s %s\n' "$(date +%H:%M:%S)" "$*" | tee -a "$log" >&2
}

have() {
    command -v "$1" >/dev/null 2>&1
}

# limited SECONDS COMMAND...: the status is 124 or more if it hung or was stopped.
limited() {
    [ "$stopped" = no ] || return 130
    seconds=$1
    shift
    if have timeout; then
        timeout -k 5 "$seconds" "$@" </dev/null &
    else
        "$@" </dev/null &
    fi
    running=$!
    wait "$running"
    status=$?
    running=
    return "$status"
}

stop() {
    stopped=yes
    [ -z "$running" ] || kill "$running" 2>/dev/null
}

# diag SECONDS TOOL ARGUMENT...: a tool of infiniband-diags, on the chosen port.
diag() {
    seconds=$1 tool=$2
    shift 2
    [ -z "$CA" ] || set -- -C "$CA" -P "$CA_PORT" "$@"
    limited "$seconds" "$tool" "$@"
}

# wanted TOOL: says what comes next, or why it does not.
wanted() {
    [ "$stopped" = no ] || return 1
    if have "$1"; then
        say "running $1"
    else
        say "MISSING: $1 is not installed"
        return 1
    fi
}

# walk FILE COMMAND...: a port whose request failed is left out as if it were down, and only the
# tool's warning tells the two apart. So those go into the file too.
walk() {
    file=$1
    shift
    "$@" >"$file" 2>"$file.err"
    walked=$?
    grep 'mad (DR path' "$file.err" >>"$file"
    cat "$file.err" >>"$errors"
    rm -f "$file.err"
    return "$walked"
}

# whole_fabric TOOL ARGUMENT...
whole_fabric() {
    wanted "$1" || return
    walk "$out/$1.txt" diag "$FABRIC_SECONDS" "$@"
    status=$?
    if [ "$status" -ge 124 ]; then
        say "FAILED: $1 did not finish"
    elif [ "$status" -ne 0 ] && [ ! -s "$out/$1.txt" ]; then
        say "FAILED: $1 exited with $status: see errors.log"
    fi
}

# A ConnectX-8 with planes manages the subnet through a device of its own, such as smi0. Releases of
# infiniband-diags before 56 do not look for it, and of their tools only ibnetdiscover can use it.
discover_by_plane() {
    if grep -q '^Switch' "$out/ibnetdiscover.txt" 2>/dev/null || ! have ibstat; then return; fi
    devices=$(limited "$DEVICE_SECONDS" ibstat -l 2>>"$errors")
    guid=$(limited "$DEVICE_SECONDS" ibstat -p "${CA:-$(echo "$devices" | head -n 1)}" 2>>"$errors" | head -n 1)
    for device in $(echo "$devices" | grep '^smi'); do
        [ "$(limited "$DEVICE_SECONDS" ibstat -p "$device" | head -n 1)" = "$guid" ] || continue
        say "NOTE: this infiniband-diags predates adapters with planes, so it gives the cabling and no counters"
        walk "$out/ibnetdiscover.txt" limited "$FABRIC_SECONDS" ibnetdiscover -C "$device"
        return
    done
}

# for_each LIST FILE FUNCTION: calls it with each line's words. Five hangs in a row end the list.
for_each() {
    hangs=0 failures=0
    while [ "$stopped" = no ] && [ "$hangs" -lt 5 ] && read -r lid first second; do
        "$3" "$lid" "$first" "$second" >>"$out/$2" 2>>"$errors"
        status=$?
        [ "$status" -eq 0 ] || failures=$((failures + 1))
        if [ "$status" -ge 124 ]; then hangs=$((hangs + 1)); else hangs=0; fi
    done <"$work/$1"
    [ "$hangs" -lt 5 ] || say "FAILED: gave up on $2, since the tool keeps hanging"
    [ "$failures" -eq 0 ] || say "FAILED: $failures of the readings for $2: see errors.log"
}

# From ibnetdiscover's output, taking only numbers:
#   devices: LID, ports      switches: LID      ports: LID, port, and mlxlink's name for the port
list_devices() {
    : >"$work/devices"
    : >"$work/switches"
    : >"$work/ports"
    [ -f "$out/ibnetdiscover.txt" ] || return
    (cd "$work" && awk '
        /^devid=/ { model = substr($0, 7) }
        /^(Switch|Ca|Rt)/ { adapter = /^Ca/ && !/Aggregation Node/ }
        /^Switch/ && (lid = $(NF - 2) + 0) > 0 {
            count = $2 + 0
            print lid, "1-" count >"devices"
            print lid >"switches"
            front = model == "0xd2f0" ? 40 : model == "0xd2f2" ? 64 : model == "0xd2f4" ? 144 : count
            halves = count >= 2 * front ? 2 : 1
            for (port = 1; port <= front * halves && port <= count; port++) {
                whole = int((port - 1) / halves)
                name = model ~ /^0xd2f[24]$/ ? (int(whole / 2) + 1) "/" (whole % 2 + 1) : whole + 1
                print lid, port, name (halves == 2 && port % 2 == 0 ? "/2" : "") >"ports"
            }
        }
        adapter && /^\[/ && match($0, /# lid [1-9][0-9]*/) {
            lid = substr($0, RSTART + 6, RLENGTH - 6) + 0
            print lid, substr($0, 2) + 0 >"devices"
            if (!listed[lid]++) print lid, substr($0, 2) + 0 >"ports"
        }') <"$out/ibnetdiscover.txt"
    seen=$(grep -c '^Switch' "$out/ibnetdiscover.txt")
    [ "$expected_switches" -eq 0 ] || [ "$seen" -eq "$expected_switches" ] ||
        say "NOTE: $seen switch chips answer and $expected_switches were expected. Is CA the right adapter?"
}

# ibdiagnet takes options from its configuration file, and those may clear counters. So it gets a
# file with only the site's keys and names. Releases differ in the options that they know.
run_ibdiagnet() {
    wanted ibdiagnet || return
    grep -E '^[[:space:]]*(map|[a-z0-9_]*key[a-z_]*)[[:space:]]*=' "$IBDIAGNET_CONF" \
        >"$work/ibdiag.conf" 2>/dev/null
    set -- --config_file "$work/ibdiag.conf" -o "$work/ibdiagnet"
    [ -z "$CA" ] || set -- "$@" -i "$CA" -p "$CA_PORT"
    database=$work/ibdiagnet/ibdiagnet2.db_csv
    mkdir "$work/ibdiagnet"
    # The modules of ports that are down are read only on request, which older releases refuse.
    for asked in "--phy_cable_disconnected --get_phy_info --get_cable_info" \
        "--get_phy_info --get_cable_info" --get_phy_info --get_cable_info; do
        # shellcheck disable=SC2086 # $asked is a list of options
        limited "$FABRIC_SECONDS" ibdiagnet "$@" $asked >>"$errors" 2>&1
        if [ "$?" -ge 124 ] || [ -s "$database" ]; then break; fi
    done
    if [ ! -s "$database" ]; then
        say "FAILED: ibdiagnet hung, or wrote no database: see errors.log"
        return
    fi
    # The database can hold management keys. Those columns become zeros.
    awk -F, -v OFS=, '
        /^START_/ { heading = NR + 1; split("", secret) }
        NR == heading { for (i = 1; i <= NF; i++) if (tolower($i) ~ /^ *(m|sm|sa|vs|cc|am|pm)_?key/ && tolower($i) ~ /key *$/) secret[i] = 1 }
        NR > heading && !/^END_/ { for (i in secret) if (i + 0 <= NF) gsub(/[1-9a-fA-F]/, "0", $i) }
        { print }' "$database" >"$out/ibdiagnet2.db_csv"
    for kind in net_dump net_dump_ext cables sm pkey; do
        [ ! -f "$work/ibdiagnet/ibdiagnet2.$kind" ] || cp "$work/ibdiagnet/ibdiagnet2.$kind" "$out"
    done
}

ibdiagnet_gave() {
    grep -q "^START_$1" "$out/ibdiagnet2.db_csv" 2>/dev/null
}

extended_counters() { diag "$DEVICE_SECONDS" perfquery -x -l "$1" "$2"; }
legacy_counters() { diag "$DEVICE_SECONDS" perfquery -l "$1" "$2"; }
switch_health() { limited "$DEVICE_SECONDS" ibswinfo -d "lid-$1${CA:+,$CA,$CA_PORT}"; }

# The tool does not name its port, so its command is recorded above its output.
link_details() {
    comment="# port $2"
    set -- "$link_tool" -d "lid-$1${CA:+,$CA,$CA_PORT}" ${3:+-p "$3"} -m -c
    printf '\n$ %s  %s\n' "$*" "$comment" >"$work/link"
    limited "$DEVICE_SECONDS" "$@" >>"$work/link"
    status=$?
    if grep -q '^State' "$work/link"; then cat "$work/link"; else cat "$work/link" >&2; fi
    return "$status"
}

read_counters() {
    if ibdiagnet_gave PM_INFO || ! wanted perfquery; then return; fi
    : >"$out/perfquery-x.txt"
    for_each devices perfquery-x.txt extended_counters
    # Older devices keep their error counters apart.
    blocks=$(grep -c '^# Port' "$out/perfquery-x.txt")
    if [ "$blocks" -eq 0 ] || [ "$(grep -c '^LinkDownedCounter' "$out/perfquery-x.txt")" -lt "$blocks" ]; then
        for_each devices perfquery.txt legacy_counters
    fi
}

read_links() {
    [ "$MLXLINK" != no ] || return
    if [ "$MLXLINK" = auto ] && ibdiagnet_gave PHY_DB16 && ibdiagnet_gave CABLE_INFO; then return; fi
    link_tool=mlxlink
    if ! have mlxlink && have mstlink; then link_tool=mstlink; fi
    if wanted "$link_tool"; then
        say "$(grep -c . "$work/ports") ports to read, one at a time"
        for_each ports mlxlink.txt link_details
    else
        say "MISSING: BER or the cables' serials may be absent, and the verdict then is incomplete"
    fi
}

# on_tray HOST FILE COMMAND: the tools do not name their host, so a prompt above each output does.
on_tray() {
    if limited "$DEVICE_SECONDS" ssh -n -o BatchMode=yes -- "$1" "$3" >"$work/tray" 2>>"$errors"; then
        { printf 'kit@%s:~$ %s\n' "$1" "$3" && cat "$work/tray"; } >>"$out/$2"
        return 0
    fi
    say "FAILED: $3 on $1: see errors.log"
    return 1
}

read_trays() {
    if [ -z "$TRAYS" ] || ! wanted ssh; then return; fi
    for tray in $TRAYS; do
        on_tray "$tray" nvidia-smi-nvlink-s.txt "nvidia-smi nvlink -s" || continue
        on_tray "$tray" nvidia-smi-nvlink-e.txt "nvidia-smi nvlink -e"
        on_tray "$tray" nvidia-smi-q.txt "nvidia-smi -q"
        on_tray "$tray" nvidia-smi-topo-m.txt "nvidia-smi topo -m"
        on_tray "$tray" nvidia-imex-ctl.txt "nvidia-imex-ctl -N"
    done
    if wanted scontrol; then
        limited "$DEVICE_SECONDS" scontrol show topology >"$out/scontrol-show-topology.txt" 2>>"$errors"
    fi
}

# manager_file SETTING PATH NAME GREP-OPTION...: copies the lines that grep lets through.
manager_file() {
    setting=$1 path=$2 name=$3
    shift 3
    if [ -f "$path" ] && [ -r "$path" ]; then
        grep "$@" <"$path" >"$out/$name"
    else
        say "MISSING: $name, since $setting names no readable file"
    fi
}

folder=$site-$(date +%Y%m%dT%H%M%SZ)
out=$PWD/$folder
work=$out.work
log=$out/collect.log
errors=$out/errors.log
mkdir "$out" "$work" || exit 2
stopped=no running=
trap stop HUP INT TERM
trap 'rm -rf "$work"' EXIT
have timeout || say "NOTE: there is no timeout command, so a tool that hangs needs Ctrl-C"

whole_fabric ibnetdiscover
discover_by_plane
list_devices
whole_fabric iblinkinfo -l
whole_fabric ibqueryerrors --skip-sl
[ "$TABLES" != yes ] || whole_fabric dump_fts -n
run_ibdiagnet
read_counters
if ! ibdiagnet_gave POWER_SUPPLIES && wanted ibswinfo; then for_each switches ibswinfo.txt switch_health; fi
read_links
read_trays
manager_file OPENSM_CONF "$OPENSM_CONF" opensm.conf -a -v -i -E 'key|seed|secret|passw|token'
manager_file OPENSM_LOG "$OPENSM_LOG" opensm.log -a -F 'tables configured on all switches'
manager_file PARTITIONS_CONF "$PARTITIONS_CONF" partitions.conf -a -v '^[[:space:]]*#'
fabric_read=yes
if ! grep -q '^Switch' "$out/ibnetdiscover.txt" 2>/dev/null && ! ibdiagnet_gave NODES; then
    fabric_read=no
    say "FAILED: no tool could read the fabric"
fi
[ "$stopped" = no ] || say "STOPPED: the archive holds only what was read so far"

archive=$folder.tar
if ! tar -cf "$archive" "$folder"; then
    rm -f "$archive"
    say "FAILED: could not pack $folder; send the folder instead"
    exit 2
fi
if have gzip && gzip "$archive"; then archive=$archive.gz; fi
rm -rf "$out"
printf '%s\n' "$archive"
[ "$fabric_read" = yes ]
