description: A host has forgotten to trust DSCP
fabric: {preset: h100-roce, nodes: 8, unit_nodes: 4, spines: 2}
duration: 3d
faults:
  - {kind: class-mismatch, ports: [gpu-002 mlx5_3]}
expect:
  findings: {class-mismatch: {count: 1, severity: high}}
  ports: planted
