description: Ports with another map, on either side of 5% and 20% of 256
fabric: {preset: h100-roce, nodes: 8, unit_nodes: 4, spines: 2}
duration: 7d
faults:
  - {kind: class-mismatch, count: 12}
  - {kind: class-mismatch, count: 1, at: 2d}
  - {kind: class-mismatch, count: 38, at: 4d}
  - {kind: class-mismatch, count: 1, at: 6d}
expect:
  at:
    1d: {findings: {class-mismatch: {count: 12, points: 4}}}
    3d: {findings: {class-mismatch: {count: 13, points: 8}}}
    5d: {findings: {class-mismatch: {count: 51, points: 8}}}
  findings: {class-mismatch: {count: 52, points: 12}}
