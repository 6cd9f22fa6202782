description: A plan says that it has guessed at the module which two noisy links share
fabric: {preset: b300-roce, nodes: 2, unit_nodes: 4}
seed: 1
duration: 3d
faults:
  - {kind: ber-drift, ports: [gpu-002 mlx5_15], ber: 0.000108, over: 1d}
  - {kind: marginal-optic, ports: [gpu-001 mlx5_15], ber: 0.000394}
expect:
  promises: kept
