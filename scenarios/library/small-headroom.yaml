description: A switch port cannot hold what its cable does
fabric: {preset: h100-roce, nodes: 8, unit_nodes: 4, spines: 2}
duration: 3d
faults:
  - {kind: small-headroom}
expect:
  findings: {small-headroom: {count: 1, severity: medium}}
  ports: planted
