description: One raw BER grows sevenfold in the soak, and one grows more but stays under 1e-7
fabric: {preset: a100-hdr, nodes: 3, unit_nodes: 3, spines: 1}
duration: 1h # the soak's first interval ends at 9h, and its last starts at 21h
load: 100%
faults: # each adds to the link's own ratio, which is about 6e-9
  - {kind: ber-drift, ports: [gpu-001 mlx5_0], ber: 8e-8, over: 0, at: 15h}
  - {kind: ber-drift, ports: [gpu-002 mlx5_0], ber: 1e-7, over: 0}
  - {kind: ber-drift, ports: [gpu-002 mlx5_0], ber: 7e-7, over: 0, at: 15h}
expect:
  gates: {physical: pass}
