description: A design with other names is matched in both planes, though one has lost its only spine
fabric: {preset: b300-roce, nodes: 2, unit_nodes: 4}
seed: 1
duration: 1d
untidy: [renamed-design]
faults:
  - {kind: missing-switch}
expect:
  ports: planted
