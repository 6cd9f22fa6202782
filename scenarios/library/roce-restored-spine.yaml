description: A spine that comes back is not projected to have a leaf's seed
fabric: {preset: h100-roce, nodes: 2, unit_nodes: 8, spines: 4}
seed: 1
duration: 1d
routing: ecmp
faults:
  - {kind: missing-switch}
expect:
  promises: kept
