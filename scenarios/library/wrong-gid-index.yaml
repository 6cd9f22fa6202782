description: A second address moves an adapter's GID
fabric: {preset: h100-roce, nodes: 8, unit_nodes: 4, spines: 2}
duration: 3d
faults:
  - {kind: wrong-gid-index}
expect:
  findings: {wrong-gid-index: {count: 1, severity: high}}
  ports: planted
