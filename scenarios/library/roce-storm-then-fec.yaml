description: A link that comes back is not projected to keep its old storms
fabric: {preset: b300-roce, nodes: 2, unit_nodes: 4}
seed: 1
duration: 7d
faults:
  - {kind: pause-storm, adapters: [gpu-002 mlx5_4], at: 1d}
  - {kind: unequal-fec, ports: [gpu-002 mlx5_4 port 1], at: 6d}
expect:
  promises: kept
