description: A raw BER grows from 1e-8 to 1.5e-7 in the soak
fabric: {preset: a100-hdr, nodes: 3, unit_nodes: 3, spines: 1}
duration: 1h # the soak's first interval ends at 9h, and its last starts at 21h
load: 100%
faults: # each adds to the link's own ratio, which is about 6e-9
  - {kind: ber-drift, ports: [gpu-001 mlx5_0], ber: 4e-9, over: 0}
  - {kind: ber-drift, ports: [gpu-001 mlx5_0], ber: 1.44e-7, over: 0, at: 15h}
expect:
  gates: {physical: fail}
