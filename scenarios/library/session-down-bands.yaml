description: Sessions that are down, on either side of 2% and 10% of 64
fabric: {preset: h100-roce, nodes: 8, unit_nodes: 4, spines: 2}
duration: 7d
faults:
  - {kind: session-down, count: 1}
  - {kind: session-down, count: 1, at: 2d}
  - {kind: session-down, count: 4, at: 4d}
  - {kind: session-down, count: 1, at: 6d}
expect:
  at:
    1d: {findings: {session-down: {count: 1, points: 2}}}
    3d: {findings: {session-down: {count: 2, points: 4}}}
    5d: {findings: {session-down: {count: 6, points: 4}}}
  findings: {session-down: {count: 7, points: 10}}
