description: A slow adapter keeps its leaf waiting a little
fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}
duration: 2d
faults:
  - {kind: slow-drain, adapters: [gpu-002 mlx5_3], loss: 0.55}
expect:
  findings: {slow-drain: 1}
