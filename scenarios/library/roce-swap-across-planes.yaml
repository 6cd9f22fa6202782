description: A host that numbers its adapters otherwise has two cables in each other's planes, and the design has other names
fabric: {preset: b300-roce, nodes: 4, unit_nodes: 8, spines: 4}
seed: 567802
duration: 1d
untidy: [adapter-numbering, renamed-design]
faults:
  - {kind: rail-swap, hosts: [gpu-004], rails: [8, 13]}
expect:
  findings: {miswired: 2}
  ports: planted
  promises: kept
