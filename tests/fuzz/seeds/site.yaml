format: 1
name: A site
platform: a100-hdr
claims:
  tiers: 2
  oversubscription: "1:1"
  bisection_Tbps: 102.4
  rail_optimized: true
  sharp: true
  routing: adaptive
  master: ufm-1
  all_reduce_GBps: {64: 380, 2048: 360}
licence:
  product: UFM Enterprise
  holder: the borrower
  assignable: false
  support_assignable: true
  expires: 2027-06-30
  nodes: 256
takeover:
  escrowed: true
  updated:
    topology: 2026-09-01
    configuration: 2026-09-01
    firmware: 2026-09-01
    runbooks: 2026-09-01
closing:
  fix: [miswired, dark]
  bandwidth: 95%
monitoring:
  from: 2026-11-01
  change_windows:
    - {from: 2026-12-05, to: 2026-12-06, devices: leaf-*, reason: Firmware upgrade.}
  serial_changes:
    - {serial: MT2440FT01234, replaces: MT2312FT00077, reported: 2027-01-12}
  explanations:
    - {seen: 2027-02-03, given: 2027-02-05, reason: An emergency patch.}
  takeover_refreshes: [2026-03-15, {runbooks: 2026-06-10}]
  holidays: [2026-12-25]
exclusions:
  - devices: gpu-3*
    reason: The storage servers are not part of the collateral.
waivers:
  - rule: reduced-width
    subject: leaf-2 port 5
    reason: The replacement optic is on order.
    author: the lead inspector
    expires: 2026-12-31
findings:
  - title: Fibres bent past their radius in row C
    detail: Seen in racks C4 and C5 during the walk-through.
    author: the lead inspector
    layer: cabling
    severity: medium
    points: 2
