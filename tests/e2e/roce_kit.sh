#!/usr/bin/env bash
# The kit for an Ethernet fabric, with an ssh that answers from files and uses no network.
# shellcheck source=tests/support/ethernet.sh
source "$(dirname "$0")/../support/ethernet.sh"

printf 'fabric: {preset: h100-roce, nodes: 4}\nfaults: [{kind: pfc-off}]\n' >twin.yaml
ibtwin export twin.yaml -o files >out 2>err
ibtwin rehearse files/design.csv --kit kit >text
if grep -iE 'subnet manager|ibdiagnet|opensm|umad|UFM|NDR' text kit/collect.sh; then fail "it speaks of InfiniBand"; fi

# It takes only the commands of the kit's own table. leaf-1's databases are those of a switch with
# secrets, behind a sonic-db-dump that picks keys as the real one does.
mkdir bin
cat >bin/ssh <<'END'
#!/usr/bin/env bash
name=${*: -2:1} command=${*: -1}
echo "$name" >>"$SITE/asked"
[[ $name == leaf-1 && $command == *CONFIG_DB* ]] && exec sh -c "$command"
[[ -d $SITE/files/devices/$name ]] || exit 255
while read -r _ file listed; do
    [[ $listed == "$command" ]] && exec cat "$SITE/files/devices/$name/$file"
done <"$SITE/kit/collect.sh"
exit 127
END
cat >bin/sonic-db-dump <<'END'
#!/usr/bin/env python3
import fnmatch, json, os, sys
tables = json.load(open(os.environ["IBTWIN_FIXTURES"] + "/ethernet/leaf-1.config_db.json"))
keys = {f"{name}|{key}": fields for name, table in tables.items() for key, fields in table.items()}
json.dump({key: {"type": "hash", "value": keys[key]} for key in fnmatch.filter(keys, sys.argv[4])}, sys.stdout)
END
chmod +x bin/*
collect() { env SITE="$PWD" PATH="$PWD/bin:$PATH" "$@" sh kit/collect.sh; }

exits 0 collect
archive=$(cat out)
mkdir unpacked
tar -xzf "$archive" -C unpacked --strip-components 1
diff -r unpacked/devices files/devices
same "$(judged "$archive" --design files/design.csv)" pfc-off=1
rm "$archive"

# A device that does not answer is asked once, noted, and a gap.
rm -r asked files/devices/leaf-su01-r2
exits 1 collect
archive=$(cat out)
says err "leaf-su01-r2 did not answer"
same "$(grep -c leaf-su01-r2 asked)" 1
same "$(tar -xzOf "$archive" --wildcards '*/unanswered.txt')" leaf-su01-r2
same "$(judged "$archive" --design files/design.csv)" pfc-off=1
rm "$archive" asked

# The site's own list. A name stays a name, and no secret leaves the switch.
mkdir files/devices/leaf-1
# shellcheck disable=SC2016 # it must not be expanded
printf '%s\r\n' '-oProxyCommand=x sonic' '$(touch${IFS}ran) host' '../up host' 'leaf-1 sonic' >list
exits 0 collect DEVICES=list
archive=$(cat out)
same "$(sort -u asked)" leaf-1
[[ ! -e ran ]]
if tar -xzOf "$archive" | grep hunter2; then fail "a secret is in the archive"; fi
same "$(ask "select pfc_priorities, headroom_bytes, watchdog_ms from ports where port = 1 and kind = 'switch'" \
    "$archive" "$samples/gpu-1.lldpctl.txt")" "24 283648 200"

# Nor does a plan's name get into the script, and Cumulus Linux is told by its ports.
# shellcheck disable=SC2016
sed 's/gpu-2/$(reboot)/' "$samples/cutsheet.csv" >odd.csv
ibtwin rehearse odd.csv --kit odd >out
if grep reboot odd/collect.sh; then fail "a name is in the script"; fi
says odd/collect.sh "gpu-1 host leaf-1 cumulus # Add here"
