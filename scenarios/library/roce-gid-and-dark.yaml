description: A wrong GID index is found on an adapter whose link is down
fabric: {preset: b300-roce, nodes: 3, unit_nodes: 6}
seed: 1
duration: 1d
withhold: [design]
faults:
  - {kind: dead-switch, switches: [leaf-su01-r0]}
  - {kind: wrong-gid-index, adapters: [gpu-003 mlx5_0]}
expect:
  ports: planted
