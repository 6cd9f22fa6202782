description: Switches that mark late, on either side of 25% of 18
fabric: {preset: h100-roce, nodes: 8, unit_nodes: 4, spines: 2}
duration: 3d
faults:
  - {kind: late-ecn, count: 4}
  - {kind: late-ecn, count: 1, at: 2d}
expect:
  at:
    1d: {findings: {late-ecn: {count: 4, points: 2}}}
  findings: {late-ecn: {count: 5, points: 4}}
