description: One crossed cable does not put the storage leaf in a plane
fabric: {preset: b300-roce, nodes: 6, unit_nodes: 10}
seed: 826068
duration: 1d
untidy: [service-hosts, dual-ports]
faults:
  - {kind: crossed, ports: [gpu-001 mlx5_5 port 1]}
expect:
  ports: planted
