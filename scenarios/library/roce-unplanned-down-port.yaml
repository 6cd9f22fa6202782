description: A plan warns of what a repair may bring up at a port that no design lists
fabric: {preset: h100-roce, nodes: 3, unit_nodes: 6}
seed: 1
duration: 2d
untidy: [as-built-design]
faults:
  - {kind: dying-lane, ports: [leaf-su01-r2 port 3], lane: 0, over: 1d}
  - {kind: dead-host, hosts: [gpu-003]}
expect:
  promises: kept
