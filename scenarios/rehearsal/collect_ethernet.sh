#!/bin/sh
# shellcheck shell=sh
# Reads an Ethernet fabric over this site's own ssh, and packs one archive for `ibtwin inspect`.
# It runs only the commands that are listed below. None changes a setting, clears a counter or
# prints a password or a key. It writes only in the current folder. Ctrl-C packs what it has so far.
#
# Run it where `ssh NAME` reaches each device without asking anything:
#
#     sh collect.sh
#
# On hosts and on Cumulus Linux, lldpctl, mlnx_qos and ethtool -m need root. Every setting is optional.
: "${DEVICES:=}"           # a file to use instead of the list below, with lines of the same form
: "${SSH_CONFIG:=}"        # a file for ssh -F, with the users, keys and jump hosts to use
: "${AT_ONCE:=8}"          # how many devices are read at a time
: "${DEVICE_SECONDS:=120}" # the patience with one command

site=fabric

# A name for ssh, and its system: host, sonic, cumulus or eos.
planned_devices() {
    cat <<'END_OF_DEVICES'
END_OF_DEVICES
}

# A system, a file, and the command that fills it.
commands() {
    cat <<'END_OF_COMMANDS'
END_OF_COMMANDS
}

set -u
umask 077
LC_ALL=C
TZ=UTC
export LC_ALL TZ

say() {
    printf '%s %s\n' "$(date +%H:%M:%S)" "$*" | tee -a "$folder/collect.log" >&2
}

# reach NAME COMMAND: the status is 124 or more if the device did not answer in time, or at all.
reach() {
    set -- -n -o BatchMode=yes -o ConnectTimeout=10 -- "$@"
    [ -z "$SSH_CONFIG" ] || set -- -F "$SSH_CONFIG" "$@"
    if command -v timeout >/dev/null 2>&1; then
        timeout -k 5 "$DEVICE_SECONDS" ssh "$@"
    else
        ssh "$@"
    fi
}

# What a device prints on standard error goes to the terminal, and not into the archive.
read_device() {
    mkdir "$folder/devices/$1" 2>/dev/null || return 0
    commands | while read -r system file command; do
        [ "$system" = "$2" ] || continue
        [ ! -e "$folder/.stopped" ] || break
        reach "$1" "$command" >"$folder/devices/$1/$file"
        status=$?
        if [ "$status" -eq 255 ] || [ "$status" -eq 124 ] || [ "$status" -gt 128 ]; then
            rm -f "$folder/devices/$1/$file"
            say "$1 did not answer for $file"
            [ "$status" -ne 255 ] || break
        elif [ ! -s "$folder/devices/$1/$file" ]; then
            rm -f "$folder/devices/$1/$file"
            say "$1 printed nothing for $file (status $status)"
        elif [ "$status" -ne 0 ]; then
            say "$1 gave $file only in part (status $status)"
        fi
    done
    if rmdir "$folder/devices/$1" 2>/dev/null; then
        printf '%s\n' "$1" >>"$folder/unanswered.txt"
    fi
}

is_usable() {
    case $1 in
    [!A-Za-z0-9]* | *[!A-Za-z0-9._-]*) return 1 ;;
    esac
    case $2 in
    host | sonic | cumulus | eos) ;;
    *) return 1 ;;
    esac
}

# A signal ends a wait early.
wait_for_all() {
    until wait; do :; done
}

case $AT_ONCE$DEVICE_SECONDS in
*[!0-9]*)
    echo "AT_ONCE and DEVICE_SECONDS must be whole numbers" >&2
    exit 2
    ;;
esac
if [ -n "$DEVICES" ] && [ ! -r "$DEVICES" ]; then
    echo "cannot read DEVICES, which is $DEVICES" >&2
    exit 2
fi

folder=$site-$(date +%Y%m%dT%H%M%SZ)
mkdir "$folder" "$folder/devices" || exit 2
trap ': >"$folder/.stopped"' INT TERM HUP

if [ -n "$DEVICES" ]; then
    tr -d '\r' <"$DEVICES"
    echo
else
    planned_devices
fi >"$folder/.devices"

asked=0
while read -r name kind _; do
    case $name in
    '' | '#'*) continue ;;
    esac
    if [ -e "$folder/.stopped" ]; then
        say "stopped before $name"
        break
    elif ! is_usable "$name" "$kind"; then
        say "passed over a line that is not a plain name and one of host, sonic, cumulus and eos"
        continue
    fi
    read_device "$name" "$kind" </dev/null &
    asked=$((asked + 1))
    [ $((asked % (AT_ONCE > 0 ? AT_ONCE : 1))) -ne 0 ] || wait_for_all
done <"$folder/.devices"
wait_for_all
rm -f "$folder/.devices" "$folder/.stopped"

answered=$(find "$folder/devices" -mindepth 1 -maxdepth 1 | wc -l)
say "$((answered)) of $asked devices answered"
[ ! -e "$folder/unanswered.txt" ] || say "those that did not are in unanswered.txt"
tar -czf "$folder.tar.gz" "$folder" || exit 2
rm -rf "$folder"
echo "$folder.tar.gz"
[ "$answered" -gt 0 ] && [ "$answered" -eq "$asked" ]
