description: FEC that is off is found on a planned link whose far end is lost
fabric: {preset: h100-roce, nodes: 2, unit_nodes: 4, spines: 2}
seed: 1
duration: 1d
faults:
  - {kind: dead-switch, switches: [leaf-su01-r7]}
  - {kind: unequal-fec}
expect:
  ports: planted
