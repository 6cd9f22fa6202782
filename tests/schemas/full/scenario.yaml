format: 1
description: Every key of a twin that is built from a preset
fabric:
  {preset: h100-ndr, nodes: 8, unit_nodes: 4, units: 2, uplinks: 4, tiers: 3, spines: 2,
   manager_slot: false, hosts: hgx, copper: none, rack_nodes: 2}
seed: 3
start: 2026-10-01
duration: 2d
load: 50%
wear: 0
routing: ftree
root_guids: true
busy: 1%
active_copper: true
keys: {subnet: 0x1234, vendor: 7, per_port: false}
site: {}
withhold: [uptime]
drill: {title: A case, briefing: Look., evidence: visit, history: true}
benchmarks: [1d]
jobs:
  - {name: a, hosts: 'gpu-[001-004]', collective: alltoall, size: 1G, load: 10%, partition: 5, at: 1h, until: 1d}
faults:
  - {kind: failed-power-supply, rack: 3, row: 1, at: 1h, until: 2h, every: 1d}
  - {kind: dark, ports: [gpu-001 mlx5_0], at: 1h, repair: 1d}
  - {kind: dark, count: 1, tier: host, unit: 2, per_host: 1, one_batch: false}
  - {kind: dark, rail: 1, except: leaf-su01-r1}
  - {kind: dark, switch: leaf-su01-r2}
  - {kind: failed-fan, switches: [leaf-su01-r3]}
  - {kind: wrong-partition, adapters: [gpu-002 mlx5_4]}
  - {kind: counters-cleared, devices: [leaf-su01-r5]}
  - {kind: rail-swap, hosts: [gpu-003], rails: [6, 7]}
expect:
  total: 90
  verdict: pass-with-conditions
  layers: {inventory: 20, cabling: fail}
  findings:
    miswired: 2
    dark: {count: 3, severity: high, points: 4, ports: [gpu-001 mlx5_0], says: down}
  ports: planted
  all_reduce_GBps: {64: 300}
  tolerance: 5%
  at:
    1d: {total: 90, verdict: pass, layers: {}, findings: {}, ports: any, all_reduce_GBps: {}, tolerance: 1%}
  after:
    dark: {total: 95}
  gates: {topology: fail}
  covenants: {design-match: kept, bit-errors: [1d]}
