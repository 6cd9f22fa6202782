description: ALPHA-1's faults on an Ethernet fabric of the same shape give the same nine findings
fabric: {preset: h100-roce, nodes: 256, unit_nodes: 32, spines: 32}
seed: 7
duration: 30d
faults:
  - {kind: licence-gap}
  - {kind: rail-swap, unit: 6, rails: [3, 4], count: 7}
  - {kind: dark, tier: host, unit: 3, count: 2, per_host: 1}
  - {kind: dark, tier: host, unit: 8, count: 2, per_host: 2}
  - {kind: dark, tier: host, unit: 8, count: 7, per_host: 1}
  - {kind: ber-drift, switch: spine-17, count: 22, at: 3d}
  - {kind: ber-drift, tier: uplink, except: spine-17, count: 9, at: 6d}
  - {kind: half-width, tier: uplink, count: 6, at: 12d}
  - {kind: stale-runbook, age: 310d}
  - {kind: optic-swapped, count: 3, at: 9d}
  - {kind: firmware-drift, tier: leaf, count: 2}
  - {kind: rx-power-drift, count: 18}

expect:
  total: 82
  verdict: pass-with-conditions
  layers: {inventory: 19, cabling: 15, health: 16, configuration: 19, takeover: 13}
  findings:
    licence-not-assignable: 1
    miswired: 14
    dark: 11
    high-ber: 31
    reduced-width: 6
    runbook-stale: 1
    unscheduled-optic: 3
    firmware-drift: 2
    rx-power-drift: 18
  ports: planted
  after:
    all: {total: 100, verdict: pass, findings: {}}
