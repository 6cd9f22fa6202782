description: A link without a module is dark, whatever its FEC
fabric: {preset: b300-roce, nodes: 2, unit_nodes: 10}
seed: 1
duration: 1d
faults:
  - {kind: dead-module, ports: [gpu-002 mlx5_4 port 1]}
  - {kind: unequal-fec, ports: [gpu-002 mlx5_4 port 1]}
expect:
  ports: planted
