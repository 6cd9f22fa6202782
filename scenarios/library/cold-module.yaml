description: One module reads far below freezing; another reads cold, but above the alarm level
fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}
duration: 1d
faults:
  - {kind: cold-module, ports: [gpu-001 mlx5_0], drop_c: 67}
  - {kind: cold-module, ports: [gpu-002 mlx5_0], drop_c: 55}
expect:
  findings: {temperature-alarm: {ports: [gpu-001 mlx5_0], severity: low, points: 1}}
