description: A repair reconnects the adapter that its host lists, and adds no second one
fabric: {preset: b300-roce, nodes: 2, unit_nodes: 4}
seed: 1
duration: 1d
withhold: [design]
faults:
  - {kind: dead-module, ports: [gpu-002 mlx5_11 port 1]}
expect:
  promises: kept
