description: A slower one keeps it waiting too long
fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}
duration: 2d
faults:
  - {kind: slow-drain, adapters: [gpu-002 mlx5_3], loss: 0.7}
expect:
  findings:
    slow-drain: 1
    waiting-port: {ports: [leaf-su01-r1 port 2], severity: low, points: 1}
