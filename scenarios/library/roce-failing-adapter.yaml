description: A job's log names an adapter by the name that RoCE sites give it
fabric: {preset: b300-roce, nodes: 2, unit_nodes: 6}
seed: 1
duration: 1d
untidy: [host-names]
benchmarks: [1d]
faults:
  - {kind: failing-adapter}
expect:
  ports: planted
