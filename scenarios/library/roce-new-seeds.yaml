description: A plan says that new ECMP seeds may bring other collisions
fabric: {preset: h100-roce, nodes: 8, unit_nodes: 4, tiers: 3}
seed: 1
duration: 1d
routing: ecmp
faults:
  - {kind: polarised-hash}
expect:
  promises: kept
