description: An adapter's count of its storms outlasts its link
fabric: {preset: b300-roce, nodes: 2, unit_nodes: 6}
seed: 1
duration: 1d
withhold: [design]
faults:
  - {kind: pause-storm, adapters: [gpu-001 mlx5_4]}
  - {kind: dark, ports: [gpu-001 mlx5_4]}
expect:
  ports: planted
