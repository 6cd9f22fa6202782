format: 1
verdict: pass-with-conditions
findings:
  - {rule: dark, severity: high, ports: [gpu-001 mlx5_0], note: No light.}
