description: A plan does not promise more speed of an older adapter
fabric: {preset: h100-roce, nodes: 7, unit_nodes: 6}
seed: 1
duration: 1d
untidy: [mixed-generations, renamed-design]
faults:
  - {kind: wrong-unit}
expect:
  promises: kept
