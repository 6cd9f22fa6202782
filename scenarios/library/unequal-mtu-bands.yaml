description: Ports with a small MTU, on either side of 5% of 256
fabric: {preset: h100-roce, nodes: 8, unit_nodes: 4, spines: 2}
duration: 3d
faults:
  - {kind: unequal-mtu, count: 12}
  - {kind: unequal-mtu, count: 1, at: 2d}
expect:
  at:
    1d: {findings: {unequal-mtu: {count: 12, points: 3}}}
  findings: {unequal-mtu: {count: 13, points: 8}}
