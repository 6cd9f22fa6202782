description: The report says that it lacks the seed of a spine that is missing
fabric: {preset: h100-roce, nodes: 2, unit_nodes: 12}
seed: 1
duration: 1d
routing: ecmp
faults:
  - {kind: missing-switch, switches: [spine-01]}
  - {kind: polarised-hash}
expect:
  promises: kept
