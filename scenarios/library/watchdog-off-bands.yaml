description: Switches without a watchdog, on either side of 25% of 18
fabric: {preset: h100-roce, nodes: 8, unit_nodes: 4, spines: 2}
duration: 3d
faults:
  - {kind: watchdog-off, count: 4}
  - {kind: watchdog-off, count: 1, at: 2d}
expect:
  at:
    1d: {findings: {watchdog-off: {count: 4, points: 2}}}
  findings: {watchdog-off: {count: 5, points: 4}}
