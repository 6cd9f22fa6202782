# For each rule: where to look, as a hint, and the command that shows an item in a debrief.
#
# visit, files, always: the command, with access to the fabric, without it, or either way.
# section:              failing that, the part of ibdiagnet's database to show.
# In a command, {guid}, {device}, {port} and {label} are of the item's first place, and {switch},
# {switch_name} and {switch_port} of its end on a switch.

dark:
  look: Count the links that are up, and compare with the cabling plan. iblinkinfo lists ports that are down.
  visit: >-
    iblinkinfo -l | grep -E '^{switch} "[^"]*" +[0-9]+ +{switch_port}\['
  files: >-
    sed -n '/^START_PORTS$/,/^END_/p' evidence/fabric.db_csv | grep -e Node -e
    '^{switch},[^,]*,{switch_port},'

miswired:
  look: Compare the far end of every port with the cabling plan, and not only whether it is up.
  visit: >-
    iblinkinfo -l | grep -E '^{switch} "[^"]*" +[0-9]+ +{switch_port}\['; grep -F
    {switch_name},{switch_port}, papers/cabling-plan.csv
  files: >-
    sed -n '/^START_LINKS$/,/^END_/p' evidence/fabric.db_csv | grep -E
    '{switch},{switch_port}(,|$)'; grep -F {switch_name},{switch_port}, papers/cabling-plan.csv

extra-cable:
  look: Look for links that the cabling plan does not have.
  visit: >-
    iblinkinfo -l | grep -E '^{switch} "[^"]*" +[0-9]+ +{switch_port}\['
  files: >-
    sed -n '/^START_LINKS$/,/^END_/p' evidence/fabric.db_csv | grep -E '{switch},{switch_port}(,|$)'

missing-switch:
  look: Count the switches, and compare with the cabling plan.
  visit: >-
    echo seen $(ibswitches | grep -c {guid}) times, planned with $(grep -c {guid}
    papers/cabling-plan.csv) cables
  files: >-
    echo seen $(grep -c {guid} evidence/fabric.ibnetdiscover) times, planned with $(grep -c {guid}
    papers/cabling-plan.csv) cables

uneven-uplinks:
  look: Count each switch's uplinks, and compare it with its peers.
  visit: >-
    iblinkinfo -l | grep ^{guid} | grep -c Active
  files: >-
    sed -n '/^START_LINKS$/,/^END_/p' evidence/fabric.db_csv | grep -c {guid}

link-not-active:
  look: A link that is up is not always Active. iblinkinfo shows both states.
  visit: >-
    iblinkinfo -l | grep -E '^{switch} "[^"]*" +[0-9]+ +{switch_port}\['
  section: PORTS

no-lid:
  look: Every switch and adapter needs a LID from 1 to 49151.
  visit: ibnetdiscover -p | grep {guid}
  section: PORTS

loopback-cable:
  look: Look for a switch that lists itself as a neighbour.
  visit: >-
    iblinkinfo -l | grep -E '^{switch} "[^"]*" +[0-9]+ +{switch_port}\['
  files: >-
    sed -n '/^START_LINKS$/,/^END_/p' evidence/fabric.db_csv | grep -E '{switch},{switch_port}(,|$)'

oversubscribed:
  look: Count each leaf's hosts and uplinks, and see whether the site file declares a ratio.
  always: cat papers/site.yaml

single-point-of-failure:
  look: See how many different switches each leaf's uplinks go to.
  visit: iblinkinfo -l | grep ^{guid} | grep Active
  files: >-
    sed -n '/^START_LINKS$/,/^END_/p' evidence/fabric.db_csv | grep {guid}

tool-alarm:
  look: Read the errors that the tools print, and not only their figures.
  always: sed -n '/^START_ERRORS_/,/^END_/p' evidence/*.db_csv

claim-not-met:
  look: Count each leaf's hosts and uplinks, and hold the site file's claims against them.
  always: >-
    grep -E 'tiers|oversubscription|bisection|rail_optimized|sharp' papers/site.yaml; echo $(grep -c
    'switch,.*switch,' papers/cabling-plan.csv) uplinks, $(grep -c adapter, papers/cabling-plan.csv)
    host links

reduced-width:
  look: A link can be active with half its lanes. Read the widths.
  visit: >-
    iblinkinfo -l | grep -E '^{switch} "[^"]*" +[0-9]+ +{switch_port}\['
  files: >-
    sed -n '/^START_PORTS$/,/^END_/p' evidence/fabric.db_csv | grep -e Node -e
    '^{switch},[^,]*,{switch_port},'

reduced-speed:
  look: A link can be active at an older speed. Read the rates.
  visit: >-
    iblinkinfo -l | grep -E '^{switch} "[^"]*" +[0-9]+ +{switch_port}\['
  files: >-
    sed -n '/^START_PORTS$/,/^END_/p' evidence/fabric.db_csv | grep -e Node -e
    '^{switch},[^,]*,{switch_port},'

small-mtu:
  look: Read each port's MTU, with smpquery portinfo or in the database.
  visit: >-
    smpquery -G portinfo {switch} {switch_port} | grep -i mtu
  files: >-
    sed -n '/^START_PORTS$/,/^END_/p' evidence/fabric.db_csv | grep -e Node -e
    '^{switch},[^,]*,{switch_port},'

wrong-fec:
  look: Compare the links' FEC modes.
  visit: >-
    ibtwin link {label} | grep -E ' end |^FEC'
  files: >-
    sed -n '/^START_PORTS$/,/^END_/p' evidence/fabric.db_csv | grep -e Node -e
    '^{switch},[^,]*,{switch_port},'

high-ber:
  look: FEC hides errors from the usual counters. Read the raw error ratios, at both ends.
  visit: >-
    ibtwin link {label} | grep -E ' end |BER  '
  section: PHY_DB16

flapping:
  look: A link that is up now may have been down all week. Run ibqueryerrors, or read LinkDownedCounter.
  visit: >-
    perfquery -G {switch} {switch_port} | grep -e '^#' -e LinkDowned
  section: PM_INFO

link-errors:
  look: Read the error counters, with ibqueryerrors or in the database, and set them against the uptime.
  visit: >-
    perfquery -G {guid} {port} | grep -e '^#' -e SymbolError -e PortRcvErrors
  section: PM_INFO

counters-cleared:
  look: Zero errors since when? Compare the time since the counters were cleared with the uptime.
  section: PHY_DB16

weak-lane:
  look: "Compare each module's lanes with one another: bias and transmit power."
  visit: >-
    ibtwin link {label} | grep -E ' end |^Bias|^Tx Power'
  section: CABLE_INFO

light-loss:
  look: Compare the light that one end sends with what the other receives.
  visit: >-
    ibtwin link {label} | grep -E ' end |x Power'
  section: CABLE_INFO

rx-power-drift:
  look: Compare each port's receive power with that of some weeks ago.
  always: >-
    grep -F {device},{port}, evidence/receive-power.csv

overheating:
  look: Read the temperatures of modules and chips.
  section: TEMP_SENSING

failed-fan:
  look: Ask the switches about their fans.
  section: FANS_ALERT

failed-power-supply:
  look: Ask the switches about their power supplies.
  section: POWER_SUPPLIES

unreadable:
  look: Read what the tools print on standard error. A port that is up has something at its far end.
  visit: >-
    for try in $(seq 200); do smpquery -G nodedesc {guid} 2>&1 >/dev/null; done | head -n 1
  section: NODES

duplicate-guid:
  look: Look for a GUID that turns up in two places.
  visit: >-
    ibtwin export -o today >/dev/null; grep {guid} today/cabling-as-found.csv | cut -d, -f1,4,9,10 |
    sort -u | sed -n '1p;$p'
  section: NODES

firmware-drift:
  look: Compare the switches' firmware releases.
  section: NODES_INFO

adapter-firmware-drift:
  look: Compare the adapters' firmware releases.
  section: NODES_INFO

unscheduled-optic:
  look: Read the modules' serials, and look for each in the schedule.
  visit: >-
    ibtwin link {label} | grep -E ' end |Serial'; grep -F ,{device},{port} papers/schedule.csv |
    head -n 1
  section: CABLE_INFO

missing-asset:
  look: Go through the schedule, and look for each serial in the fabric.
  always: >-
    grep -F {subject} papers/schedule.csv

no-subnet-manager:
  look: Ask who manages the subnet.
  visit: >-
    sminfo 2>&1 | tail -n 1
  files: >-
    echo $(sed -n '/^START_SM_INFO$/,/^END_/p' evidence/fabric.db_csv | grep -c ^0x) managers

no-standby-manager:
  look: Count the subnet managers, with saquery -s or in the database.
  section: SM_INFO

manager-priority:
  look: Compare the manager that leads with the one that the site file names.
  visit: >-
    sminfo; grep master papers/site.yaml
  section: SM_INFO

routing-fallback:
  look: The subnet manager's configuration says what it should do, and only its log what it did.
  always: >-
    grep -h -e routing_engine -e tables evidence/opensm.conf evidence/opensm.log

routing-not-as-claimed:
  look: Compare the subnet manager's configuration with the site file's claims.
  always: >-
    grep -h routing evidence/opensm.conf papers/site.yaml

partition-membership:
  look: Compare each adapter's partition keys with partitions.conf. The top bit means full membership.
  visit: >-
    smpquery -G pkeys {guid} | head -n 1; cat evidence/partitions.conf
  section: PKEY

sl-to-vl:
  look: Read the SL-to-VL maps, with smpquery sl2vl.
  always: >-
    smpquery -G sl2vl {guid} 1 | head -n 3

licence-not-assignable:
  look: Read the licence's terms in the site file.
  always: >-
    grep -E '^ +assignable' papers/site.yaml

licence-expired:
  look: Read the licence's terms in the site file.
  always: >-
    grep -E 'expires' papers/site.yaml

licence-too-small:
  look: Compare the licence with the number of hosts.
  always: >-
    grep -E ' nodes' papers/site.yaml

support-not-assignable:
  look: Read the support contract's terms in the site file.
  always: >-
    grep -E 'support_assignable' papers/site.yaml

runbook-stale:
  look: Compare the takeover package's dates with today's.
  always: >-
    grep -E 'runbooks' papers/site.yaml

takeover-stale:
  look: Compare the takeover package's dates with today's.
  always: >-
    grep {subject} papers/site.yaml

takeover-incomplete:
  look: The takeover package should have four documents.
  always: >-
    sed -n '/updated:/,$p' papers/site.yaml

takeover-not-escrowed:
  look: Ask who holds the takeover package.
  always: >-
    grep -E 'escrowed' papers/site.yaml
