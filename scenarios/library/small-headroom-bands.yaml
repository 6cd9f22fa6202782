description: Ports short of headroom, on either side of 5% of 192
fabric: {preset: h100-roce, nodes: 8, unit_nodes: 4, spines: 2}
duration: 3d
faults:
  - {kind: small-headroom, count: 9}
  - {kind: small-headroom, count: 1, at: 2d}
expect:
  at:
    1d: {findings: {small-headroom: {count: 9, points: 2}}}
  findings: {small-headroom: {count: 10, points: 5}}
