description: A spare switch that hangs from one leaf is no tier that hashes again
fabric: {preset: h100-roce, nodes: 7, unit_nodes: 4}
seed: 974581
duration: 1d
routing: ecmp
untidy: [spare-links]
faults:
  - {kind: extra-cable, ports: [leaf-su01-r1 port 46]}
  - {kind: extra-cable, ports: [leaf-su01-r1 port 62]}
expect:
  findings: {extra-cable: 2}
  promises: kept
