description: Its switch waits for an adapter a little under a fifth of the time
fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}
duration: 1d
faults:
  - {kind: slow-drain, adapters: [gpu-002 mlx5_3], loss: 0.22}
expect:
  findings: {}
