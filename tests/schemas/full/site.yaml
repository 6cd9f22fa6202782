format: 1
name: Every key of a site file
platform: h100-ndr
hosts:
  - {names: ufm*, role: management, proposed: false}
  - {names: r01-*, rack: R01}
  - {names: gpu-*, gpus: 8}
claims:
  {all_reduce_GBps: {16: 380}, tiers: 2, oversubscription: "1:1", bisection_Tbps: 3.2,
   rail_optimized: true, sharp: yes, routing: adaptive, master: ufm-1}
licence:
  {product: UFM, holder: the borrower, assignable: false, expires: 2027-06-30, nodes: 256,
   support_assignable: true}
takeover:
  escrowed: true
  updated: {topology: 2026-09-01, configuration: 2026-09-01, firmware: 2026-09-01, runbooks: 2026-09-01}
exclusions:
  - {devices: storage-*, reason: They are no collateral., proposed: false}
waivers:
  - {rule: dark, subject: "*", reason: On order., author: the inspector, expires: 2026-12-31,
     proposed: false}
findings:
  - {title: Bent fibres, detail: Row C., author: the inspector, layer: cabling, severity: low, points: 1}
closing: {fix: [dark], bandwidth: 95%}
monitoring:
  from: 2026-09-01
  change_windows:
    - {from: 2026-12-05, to: 2026-12-06, devices: leaf-*, reason: An upgrade.}
  serial_changes:
    - {serial: MT2440FT01234, replaces: MT2312FT00077, reported: 2027-01-12}
  explanations:
    - {seen: 2027-02-03, given: 2027-02-05, reason: A patch.}
  takeover_refreshes:
    - 2026-03-15
    - {topology: 2026-06-10, configuration: 2026-06-10, firmware: 2026-06-10, runbooks: [2026-06-10]}
  holidays: [2026-12-25]
