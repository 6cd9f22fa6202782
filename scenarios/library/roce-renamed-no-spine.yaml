description: A design with other names still fits a fabric that has lost its only spine
fabric: {preset: h100-roce, nodes: 2, unit_nodes: 8}
seed: 211800
duration: 1d
untidy: [renamed-design]
faults:
  - {kind: missing-switch}
expect:
  ports: planted
