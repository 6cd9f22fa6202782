description: A design of the trunks alone is judged with the fabric's two planes
fabric: {preset: b300-roce, nodes: 9, unit_nodes: 6}
seed: 1
duration: 3d
untidy: [partial-design]
expect:
  findings: {}
