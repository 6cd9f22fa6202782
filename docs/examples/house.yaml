# Examples of a firm's own rules. docs/own-rules.md explains each key, and the scenarios beside this
# file pin each value:  ibtwin test scenarios --rules house.yaml --mutate --own-values
name: house
extends: standard

weights: {inventory: 10, cabling: 25, health: 35, configuration: 20, takeover: 10}

rules:
  unapproved-vendor:
    for: modules
    where: module_vendor NOT IN ('NVIDIA', 'Mellanox')
    summary: from an unapproved vendor
    message: made by {module_vendor}, serial {module_serial}
    layer: inventory
    severity: medium
    deductions: {0%: 1, 5%: 4}
    repair: replace-module
    why: The switch vendor does not support links on other makers' optics.
    fix: Fit an approved module.

  # Bands by count: one such module costs 1 point, and three or more cost 3.
  unapproved-part:
    for: modules
    only: medium = 'optical'
    where: module_part NOT LIKE 'MMA4Z00-%' AND module_part NOT LIKE 'MMS4X00-%'
    summary: of an unapproved part
    layer: inventory
    severity: low
    deductions: {1+: 1, 3+: 3}
    repair: replace-module
    why: We hold no spares for it.
    fix: Fit an approved part.

  # Each generation and kind of device has its own series of versions.
  old-firmware:
    for: devices
    only: generation = 'NDR'
    where: firmware < :least
    limits: {least: 31.2012.1024}
    cases:
      - {when: kind = 'adapter', limits: {least: 28.39.1002}}
    summary: under the least firmware
    message: runs {firmware}, and the least is {least}
    layer: configuration
    severity: medium
    deductions: {1+: 2}
    repair: update-firmware
    why: Older releases are out of support.
    fix: Update the firmware.

  waiting-port:
    for: ports
    only: tier = 'leaf'
    where: xmit_wait > :max_ticks_per_word * xmit_words
    limits: {max_ticks_per_word: 0.03}
    summary: waiting for credits
    layer: health
    severity: low
    deductions: {1+: 1}
    why: What lies beyond the port takes packets more slowly than they come.
    fix: Find the root of the congestion with `ibtwin traffic`.

  old-module:
    for: modules
    only: medium = 'optical'
    where: module_age_days > :max_days
    limits: {max_days: 1460}
    summary: over four years old
    message: made on {module_date}, {module_age_days} days ago
    layer: inventory
    severity: low
    deductions: {1+: 2}
    repair: replace-module
    why: Lasers wear out within the term of the loan.
    fix: Replace the module, or reserve its cost.

  switch-reboot:
    for: devices
    where: reboots > :max_reboots
    limits: {max_reboots: 0}
    summary: restarted in the last 30 days
    layer: health
    severity: medium
    deductions: {1+: 2}
    why: A restart kills every job that crosses the switch.
    fix: Have the operator explain each restart.

  # An uplink carries the jobs of many hosts, so it may drop less often than a host's link.
  flapping:
    cases:
      - when: tier = 'uplink'
        limits: {max_downs: 2}
        severity: high
        deductions: {1+: 5}

  duplicate-guid: {fails_fabric: true}
