description: Leaves and spines hash alike
fabric: {preset: h100-roce, nodes: 8, unit_nodes: 4, spines: 2}
duration: 3d
routing: ecmp
faults:
  - {kind: polarised-hash}
expect:
  total: 97
  findings: {polarised-hash: {count: 1, severity: medium}}
  ports: planted
