description: An uplink has light, and no BGP session
fabric: {preset: h100-roce, nodes: 8, unit_nodes: 4, spines: 2}
duration: 3d
faults:
  - {kind: session-down, at: 1d}
expect:
  findings: {session-down: {count: 1, severity: medium}}
  ports: planted
