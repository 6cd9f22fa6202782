description: Ports without PFC, on either side of 5% and 20% of 256
fabric: {preset: h100-roce, nodes: 8, unit_nodes: 4, spines: 2}
duration: 7d
faults:
  - {kind: pfc-off, count: 12}
  - {kind: pfc-off, count: 1, at: 2d}
  - {kind: pfc-off, count: 38, at: 4d}
  - {kind: pfc-off, count: 1, at: 6d}
expect:
  at:
    1d: {findings: {pfc-off: {count: 12, points: 4}}}
    3d: {findings: {pfc-off: {count: 13, points: 8}}}
    5d: {findings: {pfc-off: {count: 51, points: 8}}}
  findings: {pfc-off: {count: 52, points: 12}}
