description: One end of a link is left at an MTU of 1,500
fabric: {preset: h100-roce, nodes: 8, unit_nodes: 4, spines: 2}
duration: 3d
faults:
  - {kind: unequal-mtu}
expect:
  findings: {unequal-mtu: {count: 1, severity: high}}
  ports: planted
