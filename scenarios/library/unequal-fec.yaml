description: A link is down because one end has FEC off, and is not reported as dark too
fabric: {preset: h100-roce, nodes: 8, unit_nodes: 4, spines: 2}
duration: 3d
faults:
  - {kind: unequal-fec}
expect:
  findings: {unequal-fec: {count: 1, severity: high}}
  ports: planted
