description: All adapters were slow for a while, and one for over ten times as long
fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}
duration: 1d
faults:
  - {kind: slow-drain, adapters: [gpu-002 mlx5_3], loss: 0.5}
  - {kind: slow-drain, count: 63, loss: 0.5, until: 51m}
expect:
  findings: {slow-drain: 1}
