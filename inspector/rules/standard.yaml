# The rules that ibtwin scores by. docs/rules.md explains each key. The deductions were set to
# reproduce one sample report, and are no estimate of value.
format: 1
name: standard

lines:
  total: {pass: 90, conditions: 70}
  layer: {pass: 18, conditions: 14, wrecked: 10}
  coverage: 95%
  bandwidth: 95%

# Findings are numbered by severity, then in this order. Under `deductions`, "1%: 6" means that a
# finding costs 6 points once it affects more than 1% of what its check looked at.
rules:
  licence-not-assignable:
    layer: takeover
    severity: high
    required: true
    deductions: {0%: 5}
    why: After a default, a new operator would have no right to run the fabric manager.
    fix: Get the vendor's written consent to assign the licence to the lender or its nominee.

  licence-expired:
    layer: takeover
    severity: high
    deductions: {0%: 5}
    why: The fabric manager runs without a right to, and may stop at its next restart.
    fix: Renew the licence.

  no-subnet-manager:
    layer: configuration
    severity: high
    required: true
    deductions: {0%: 12}
    why: >-
      Routes that are programmed keep working, but no link that drops comes back and no new host can
      join.
    fix: Start a subnet manager, and find out why it stopped.

  missing-switch:
    layer: cabling
    severity: high
    deductions: {0%: 5, 3%: 8, 10%: 14, 25%: 20}
    why: Every host behind a lost leaf loses a rail, and slows any job that it joins.
    fix: Find the switch. Restore its power and uplinks, or replace it.

  miswired:
    layer: cabling
    severity: high
    required: true
    deductions: {0%: 3, 1%: 5, 5%: 10, 20%: 20}
    why: >-
      Traffic that should stay on one leaf crosses the spines, and technicians who trust the labels
      pull the wrong cables.
    fix: Move each cable to the port or leaf that its item names, then inspect again.

  dark:
    layer: cabling
    severity: high
    required: true
    deductions: {0%: 2, 0.5%: 4, 2%: 9, 10%: 20}
    why: >-
      NCCL runs a whole job on as many rails as its poorest node has, so one dark host link costs
      an eighth of the bandwidth.
    fix: Clean and reseat both ends. If the link stays down, replace the cable or the optic.

  claim-not-met:
    layer: cabling
    severity: high
    deductions: {0%: 6}
    why: The fabric was valued as something that it is not, and no repair will make it so.
    fix: Build what was claimed, or correct the claim and value the fabric again.

  link-not-active:
    layer: health
    severity: high
    deductions: {0%: 3, 20%: 12}
    why: The link carries no data, though its light may be on, and its host cannot take part in a job.
    fix: >-
      For a link in Initialize or Armed, have the subnet manager sweep, and read its log. For a port
      that is down, enable it, and clean and reseat its cable.

  no-lid:
    layer: configuration
    severity: high
    deductions: {0%: 4, 20%: 12}
    why: Nothing can be sent to a port without an address, so its host cannot run a job.
    fix: Have the subnet manager sweep. If that gives no LID, look in its log for the reason.

  oversubscribed:
    layer: cabling
    severity: high
    limits: {max_ratio: 1.2}
    deductions: {0%: 4}
    why: >-
      The hosts can send more than the uplinks carry. Such a fabric is worth less than one that never
      blocks, and nobody has said that it is one.
    fix: Add uplinks, or declare the ratio in the site file and value the fabric at it.

  sl-to-vl:
    layer: configuration
    severity: high
    deductions: {0%: 4}
    why: >-
      Traffic on the wrong lane loses its share of the link, and on VL 15 it is dropped outright.
    fix: Correct the QoS settings of the subnet manager, and have it program the devices again.

  class-mismatch:
    layer: configuration
    severity: high
    required: true
    deductions: {0%: 4, 5%: 8, 20%: 12}
    why: A pause there stops another priority than RoCE's, so packets are dropped as soon as they queue.
    fix: Give RoCE's DSCP one priority at every port, and set the hosts' trust at each boot.

  pfc-off:
    layer: configuration
    severity: high
    required: true
    deductions: {0%: 4, 5%: 8, 20%: 12}
    why: The link drops packets as soon as they queue, and each loss makes a sender go back and resend.
    fix: Turn PFC on for RoCE's priority at both ends. Turning global pause on turns it off.

  wrong-gid-index:
    layer: configuration
    severity: high
    deductions: {0%: 3, 20%: 8}
    why: A job that is given the usual index cannot connect to this adapter, and does not start.
    fix: Remove the adapter's further addresses, or let NCCL choose the index.

  unequal-mtu:
    layer: configuration
    severity: high
    deductions: {0%: 3, 5%: 8}
    why: A switch drops every packet that is too large, and a host slows its flows with small ones.
    fix: Set the same MTU at both ends, of at least 4,200 bytes.

  unequal-fec:
    layer: configuration
    severity: high
    deductions: {0%: 2}
    why: The link cannot come up, though its cable and optics may be sound.
    fix: Set both ends to the same FEC.

  pause-storm:
    layer: health
    severity: high
    deductions: {0%: 4, 1%: 8}
    why: An adapter that pauses without end kills its job, and can freeze the switches behind it.
    fix: Reset the adapter, check its PCIe link and firmware, and clear the counters.

  duplicate-guid:
    layer: inventory
    severity: high
    deductions: {0%: 4, 1%: 8}
    why: The subnet manager cannot tell the two apart, and may cut one off or stop sweeping.
    fix: Flash the device with the GUID on its label.

  unreadable:
    layer: health
    severity: medium
    limits: {max_unanswered: 2}
    deductions: {0%: 2, 1%: 4, 5%: 8}
    why: What cannot be read cannot be vouched for, and the subnet manager cannot route around it.
    fix: >-
      Check the device's management key and its processor load; restart it in a maintenance window.

  overheating:
    layer: health
    severity: medium
    limits: {max_module_c: 70, max_chip_c: 100}
    deductions: {0%: 2, 5%: 5, 20%: 10}
    why: Optics over their rating make more errors today and wear out several times as fast.
    fix: Check the airflow, the blanking panels and the direction of the fans.

  recurring-incident:
    layer: health
    severity: medium
    limits: {max_times: 1}
    deductions: {0%: 2, 5%: 6}
    why: What has gone wrong twice in a month will again, and each time it stalls or kills jobs.
    fix: Find the cause in the device's own log, in the power feed or in the cooling.

  weak-lane:
    layer: health
    severity: medium
    limits: {max_bias_ratio: 1.35, max_fade_db: 3}
    deductions: {0%: 2, 1%: 4, 5%: 10}
    why: A laser that is wearing out takes half the link with it, or all of it.
    fix: Replace the module.

  light-loss:
    layer: health
    severity: medium
    limits: {max_path_loss_db: 3.5, max_step_db: 1}
    deductions: {0%: 1, 1%: 3, 5%: 8}
    why: Light lost on the way leaves no margin for heat or age. The cause is nearly always dirt.
    fix: Inspect and clean both connectors; look for a tight bend if that does not help.

  high-ber:
    layer: health
    severity: medium
    required: true
    deductions: {0%: 2, 1%: 4, 5%: 10, 20%: 20}
    why: A noisy link costs little bandwidth today, but it is the likeliest to drop and end a job.
    fix: Clean the connectors, clear the counters and measure again; replace the optic if it persists.

  reduced-width:
    layer: health
    severity: medium
    deductions: {0%: 1, 0.5%: 3, 2%: 8, 10%: 20}
    why: The link stays active at half its bandwidth or less, so nobody is made to notice.
    fix: Reseat both ends. If the link does not retrain at full width, replace the cable or the optic.

  reduced-speed:
    layer: health
    severity: medium
    deductions: {0%: 1, 0.5%: 3, 2%: 8, 10%: 20}
    why: The link has trained to an older generation, and carries half as much or less.
    fix: Check that both ports have the speed enabled and that the cable is rated for it, then reseat.

  flapping:
    layer: health
    severity: medium
    required: true
    limits: {max_downs: 4, per_days: 30}
    deductions: {0%: 2, 1%: 4, 5%: 10, 20%: 20}
    why: Each drop stalls every job on the link, and one that lasts half a minute ends them.
    fix: Clean and reseat both ends, clear the counters, and replace the optic if it drops again.

  link-errors:
    layer: health
    severity: medium
    required: true
    limits: {max_per_hour: 120, min_errors: 1000, peer_factor: 100}
    deductions: {0%: 2, 1%: 4, 5%: 10, 20%: 20}
    why: These errors got past error correction, so packets were lost and had to be sent again.
    fix: Clean the connectors, clear the counters and measure again; replace the optic if it persists.

  failed-power-supply:
    layer: health
    severity: medium
    deductions: {0%: 1, 10%: 2}
    why: The switch is one more failure from taking every link on it down.
    fix: Check the cord and its feed, and replace the supply if it stays down.

  failed-fan:
    layer: health
    severity: medium
    deductions: {0%: 1, 10%: 2}
    why: The switch runs hotter, and heat is what wears its optics out.
    fix: Replace the fan unit.

  tool-alarm:
    layer: health
    severity: medium
    limits: {max_sag_percent: 10}
    deductions: {0%: 3}
    why: The vendor's tools and the test runs see faults that the other readings can miss.
    fix: Do as the message says, and run the same tool again.

  slow-drain:
    layer: health
    severity: low
    limits: {max_wait_percent: 20, peer_factor: 10}
    deductions: {0%: 0} # the length of a wait tick is assumed, and the counters may be old
    why: >-
      An adapter that is slow to take packets holds up its switch, and with it flows that go
      elsewhere.
    fix: >-
      Check the adapter's PCIe link and the cable's length. Then clear the counters, and run
      ib_write_bw into it.

  counters-cleared:
    layer: health
    severity: medium
    limits: {min_hours: 24}
    deductions: {0%: 1, 10%: 3}
    why: >-
      The errors and drops of the past months are gone, so these devices look better than they may
      be.
    fix: Ask who cleared them and why, and inspect again after a day under load.

  no-standby-manager:
    layer: configuration
    severity: medium
    deductions: {0%: 3}
    why: The one subnet manager is a single point of failure for every job.
    fix: Run a second one on another host or switch, at a lower priority.

  routing-fallback:
    layer: configuration
    severity: medium
    deductions: {0%: 3}
    why: >-
      Minhop does not know the shape of a fat tree, so flows collide on uplinks while others stand
      idle.
    fix: >-
      Find the engine's complaint in the log. Mend the cabling, or give it a correct root GUID file.

  credit-loop:
    layer: configuration
    severity: high
    deductions: {0%: 5}
    why: >-
      Heavy traffic around the loop deadlocks, until switches drop packets about a second later.
    fix: >-
      Restore the lost links, or route with an engine that goes up and then down, such as updn.

  routing-not-as-claimed:
    layer: configuration
    severity: medium
    deductions: {0%: 3}
    why: The claimed bandwidth rests on routing that the fabric does not use.
    fix: Set routing_engine to the claimed engine, or correct the claim.

  partition-membership:
    layer: configuration
    severity: medium
    deductions: {0%: 2, 5%: 5}
    why: >-
      An adapter outside its partition cannot reach its job; one inside another's can read that
      traffic.
    fix: Correct partitions.conf, and have the subnet manager sweep.

  wrong-fec:
    layer: configuration
    severity: medium
    deductions: {0%: 1, 1%: 3}
    why: Without the usual error correction, errors that its peers absorb reach the jobs.
    fix: Set FEC back to automatic at both ends.

  small-mtu:
    layer: configuration
    severity: medium
    deductions: {0%: 1, 1%: 3}
    why: Every path over the link falls to its MTU, and small packets waste bandwidth on headers.
    fix: Remove the limit from the ports' or the subnet manager's settings.

  session-down:
    layer: configuration
    severity: medium
    deductions: {0%: 2, 2%: 4, 10%: 10}
    why: The link looks healthy and carries nothing, so the others of its switch carry more.
    fix: Correct the session's addresses and AS numbers at both ends.

  small-headroom:
    layer: configuration
    severity: medium
    deductions: {0%: 2, 5%: 5}
    why: What is still on its way after a pause is dropped, so the class is not lossless under load.
    fix: Tell the switch the cable's true length, or raise the port's xoff.

  late-ecn:
    layer: configuration
    severity: medium
    deductions: {0%: 2, 25%: 4}
    why: Senders are paused before they are told to slow down, and so are the flows beside them.
    fix: Set the ECN thresholds of RoCE's queue well under the one for pauses.

  watchdog-off:
    layer: configuration
    severity: medium
    deductions: {0%: 2, 25%: 4}
    why: One stuck adapter or one deadlock can then stop the whole fabric until somebody notices.
    fix: Start the PFC watchdog on every port.

  polarised-hash:
    layer: configuration
    severity: medium
    deductions: {0%: 3}
    why: Flows crowd onto a few of the links between tiers while the others stand idle.
    fix: Give each tier its own ECMP seed.

  uneven-uplinks:
    layer: cabling
    severity: medium
    deductions: {0%: 2, 10%: 3, 33%: 5}
    why: >-
      A switch with fewer uplinks than its peers has probably lost some. One is enough to make
      OpenSM give up fat-tree routing.
    fix: Find which uplink ports of the switch are down, and restore their links.

  single-point-of-failure:
    layer: cabling
    severity: medium
    deductions: {0%: 2}
    why: One failure there parts the hosts from each other, where a fat tree would only slow down.
    fix: Add a second switch, and share the uplinks between the two.

  loopback-cable:
    layer: cabling
    severity: medium
    deductions: {0%: 2}
    why: It takes two ports that were probably meant for uplinks, and can defeat fat-tree routing.
    fix: Remove the cable, or move its ends to the ports that they were meant for.

  runbook-stale:
    layer: takeover
    severity: medium
    required: true
    limits: {max_age_days: 90}
    deductions: {0%: 2}
    why: A new operator would work from instructions for a fabric that has since changed.
    fix: Bring the runbooks up to date, and refresh them with the rest of the takeover package.

  takeover-incomplete:
    layer: takeover
    severity: medium
    deductions: {0%: 3, 50%: 8}
    why: A new operator would have to work the missing parts out from the running fabric.
    fix: Add the missing documents to the package.

  takeover-not-escrowed:
    layer: takeover
    severity: medium
    deductions: {0%: 3}
    why: After a default, the lender would have to ask the borrower for the means to replace it.
    fix: Deposit the package with an escrow agent.

  support-not-assignable:
    layer: takeover
    severity: medium
    deductions: {0%: 3}
    why: A new operator would get neither firmware nor replacement parts.
    fix: Get the vendor's written consent to assign the support contract.

  licence-too-small:
    layer: takeover
    severity: medium
    deductions: {0%: 2}
    why: The fabric manager may refuse to manage the hosts beyond its licence.
    fix: Extend the licence to every host.

  missing-asset:
    layer: inventory
    severity: medium
    deductions: {0%: 2, 1%: 5, 5%: 12, 25%: 20}
    why: Money is lent against equipment that could not be found.
    fix: Have the borrower produce it, or strike it from the schedule.

  unscheduled-optic:
    layer: inventory
    severity: low
    required: true
    deductions: {0%: 1, 1%: 3, 5%: 8, 25%: 20}
    why: The lender's security covers the serials on the schedule, and these are not among them.
    fix: Add the serials to the collateral schedule, and strike out those that they replaced.

  extra-cable:
    layer: cabling
    severity: low
    deductions: {0%: 1, 1%: 3, 5%: 6}
    why: An unplanned cable can defeat fat-tree routing, or join a machine that nobody has declared.
    fix: Remove the cable, or add it to the design.

  firmware-drift:
    layer: configuration
    severity: low
    required: true
    deductions: {0%: 1, 10%: 3, 25%: 5}
    why: Mixed releases behave differently under load, and the vendor will ask for one before it helps.
    fix: Upgrade the switches to the fleet's newest release in the next maintenance window.

  adapter-firmware-drift:
    layer: configuration
    severity: low
    deductions: {0%: 1, 10%: 2}
    why: Hosts on different releases behave differently in the same job.
    fix: Upgrade the adapters to the fleet's newest release when their hosts are next drained.

  manager-priority:
    layer: configuration
    severity: low
    deductions: {0%: 1}
    why: The wrong manager leads, or which one does depends on GUIDs and on who started first.
    fix: Give the intended master the highest priority. 15 is the highest, and 0 the lowest.

  takeover-stale:
    layer: takeover
    severity: low
    limits: {max_age_days: 90}
    deductions: {0%: 1}
    why: The package describes a fabric that has since changed.
    fix: Refresh the document.

  rx-power-drift:
    layer: health
    severity: low
    limits: {max_loss_db: 1, min_days: 7, min_dbm: -6.4}
    deductions: {0%: 1, 1%: 2, 5%: 4}
    why: Fading light comes before errors, and errors before a dead link.
    fix: Clean the connectors and watch the trend; replace the far optic if it goes on falling.

# The error levels of NVIDIA's field BER table (version V05, in the UFM SDK, BSD-3-Clause). `fec`
# lists the vendor's FEC opcodes; 12 to 14 retransmit. The first row that fits a link applies.
ber_limits:
  - {speed: NDR, fec: [12, 13, 14], raw_copper: 1e-6, raw_optical: 1e-5, effective: 1e-11, symbol: 1e-14}
  - {speed: NDR, raw_copper: 1e-7, raw_optical: 1e-5, effective: 1e-13, symbol: 1e-13}
  - {speed: HDR, chip_nm: 7, fec: [12, 13, 14], raw_copper: 1e-7, raw_optical: 1e-7, effective: 1e-13, symbol: 1e-14}
  - {speed: HDR, chip_nm: 7, raw_copper: 1e-7, raw_optical: 1e-7, effective: 1e-13, symbol: 1e-13}
  - {speed: HDR, raw_copper: 1e-5, raw_optical: 1e-5, effective: 1e-13, symbol: 1e-13}
  - {speed: EDR, fec: [0], raw_copper: 1e-13, raw_optical: 1e-13, effective: 1e-13, symbol: 1e-13}
  - {speed: EDR, chip_nm: 7, raw_copper: 1e-12, raw_optical: 1e-12, effective: 1e-13, symbol: 1e-13}
  - {speed: EDR, fec: [3], raw_copper: 1e-12, raw_optical: 1e-12, effective: 1e-13, symbol: 1e-13}
  - {speed: EDR, raw_copper: 1e-9, raw_optical: 1e-9, effective: 1e-13, symbol: 1e-13}
  # The vendor gives no limits for other speeds, XDR among them. These are this project's.
  - {raw_copper: 1e-5, raw_optical: 1e-5, effective: 1e-12, symbol: 1e-14}

# What `ibtwin accept` holds a new fabric to. docs/accept.md explains each, and where it comes from.
gates:
  physical:
    {soak: 24h, min_load: 50%, max_flaps: 0, max_symbol_errors: 0, max_creep: 10, creep_from: 1e-7}
  point-to-point: {min_rate: 97.5%, max_latency_us: 3}
  congestion: {min_incast: 90%, min_victim: 90%, min_isolated: 40%, max_discards: 0}
  nvlink: {min_rate: 98%}
  timing: {max_offset_ns: 1000, min_samples: 10, holdover: 1h, max_holdover_ns: 1500, max_failover: 15s}
  units:
    {min_collective: 90%, min_alltoall: 85%, max_spine_excess: 0.5%, endurance: 30m, max_drift: 2%, max_paused: 5%}

# What `ibtwin monitor` holds a financed fabric to. docs/monitor.md says how days count. `for` is how
# long a limit must be crossed, and `due` the time from then for the borrower's action.
covenants:
  evidence: {max_gap: 36h}
  design-match: {min_links: 99.5%, for: 7d, due: 14d}
  dark-or-narrow: {max_links: 0.5%, for: 7d, due: 14d}
  bit-errors: {max_links: 1%, for: 0, due: 30d}
  serial-changes: {due: 30d}
  configuration-drift: {due_business_days: 5}
  takeover-age: {max_age_days: 90, due: 14d}
  benchmark-run: {every_months: 6, after_trigger: 30d, due: 14d}
  benchmark-result: {min_bandwidth: 85%, due: 14d}
  warning: {min_modelled_bandwidth: 95%}
