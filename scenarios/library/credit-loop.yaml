description: So many uplinks are dark that minhop routes down and up again, in a ring
fabric: {preset: h100-ndr, nodes: 16, unit_nodes: 8, uplinks: 4, spines: 4}
routing: minhop
duration: 1d
faults:
  - {kind: dark, tier: uplink, count: 30}
expect:
  total: 75
  findings: {dark: 30, credit-loop: {count: 1, severity: high}}
