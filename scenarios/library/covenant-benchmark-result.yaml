description: A run at 89% of design keeps the covenant, and one at 78% trips it
fabric: {preset: h100-ndr, nodes: 2, unit_nodes: 2, spines: 1}
duration: 3d
benchmarks: [1d, 2d]
faults: # the all-reduce takes 34 ms when healthy
  - {kind: slow-gpu, seconds: 0.0042, until: 1d12h}
  - {kind: slow-gpu, seconds: 0.0096, at: 1d12h}
expect:
  covenants: {benchmark-result: 2d}
