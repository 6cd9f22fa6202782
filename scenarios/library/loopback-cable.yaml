description: A cable joins two ports of one leaf
fabric: {preset: h100-ndr, nodes: 40}
faults:
  - {kind: loopback-cable, tier: leaf, at: 5d}
expect:
  findings: {loopback-cable: {count: 1, severity: medium, points: 2}}
  ports: planted
