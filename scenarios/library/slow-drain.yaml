description: An adapter takes packets at a quarter of its rate. The ports behind it are only victims
fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}
duration: 1d
faults:
  - {kind: slow-drain, adapters: [gpu-002 mlx5_3]}
expect:
  total: 100
  verdict: pass
  findings: {slow-drain: {count: 1, severity: low, points: 0}}
  gates: {physical: pass, topology: pass, point-to-point: fail}
