description: Every job dies on one adapter, whose link is sound
fabric: {preset: h100-ndr, nodes: 8}
benchmarks: [30d]
faults:
  - {kind: failing-adapter, at: 5d}
expect:
  findings: {tool-alarm: {count: 1, severity: medium, points: 3}}
  ports: planted
