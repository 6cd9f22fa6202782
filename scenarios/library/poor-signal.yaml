description: Only mlxlink finds fault with a link
fabric: {preset: h100-ndr, nodes: 8}
evidence: [ibdiagnet, opensm, mlxlink]
faults:
  - {kind: poor-signal, at: 5d}
expect:
  findings: {tool-alarm: {count: 1, severity: medium, points: 3}}
  ports: planted
