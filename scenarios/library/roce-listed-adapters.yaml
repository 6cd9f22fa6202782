description: Hosts that list their adapters as down have dark links, and have lost no leaf
fabric: {preset: h100-roce, nodes: 2, unit_nodes: 4}
seed: 1
duration: 1d
withhold: [design]
faults:
  - {kind: dead-module, ports: [leaf-su01-r7 port 2]}
expect:
  ports: planted
