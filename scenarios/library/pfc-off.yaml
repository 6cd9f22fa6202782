description: One end of a link has PFC off
fabric: {preset: h100-roce, nodes: 8, unit_nodes: 4, spines: 2}
duration: 3d
faults:
  - {kind: pfc-off}
expect:
  findings: {pfc-off: {count: 1, severity: high}}
  ports: planted
