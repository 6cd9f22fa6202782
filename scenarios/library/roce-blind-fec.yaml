description: A module without monitors does not make a link with unequal FEC dark too
fabric: {preset: b300-roce, nodes: 3, unit_nodes: 8, spines: 4}
seed: 65472
duration: 1d
untidy: [blind-optics]
faults:
  - {kind: unequal-fec}
expect:
  ports: planted
