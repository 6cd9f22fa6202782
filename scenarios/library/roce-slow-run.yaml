description: A run that falls short gives no plain pass, though bad luck in hashing could explain it
fabric: {preset: b300-roce, nodes: 3, unit_nodes: 6}
seed: 1
duration: 1d
routing: ecmp
benchmarks: [1d]
faults:
  - {kind: nvlink-slow, loss: 0.316}
expect:
  promises: kept
