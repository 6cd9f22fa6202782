description: A module is four years old
fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}
start: 2026-09-08
duration: 2d
faults:
  - {kind: module-label, made: 2022-09-10}
expect:
  findings: {old-module: {count: 1, severity: low, points: 2, says: 1461 days ago}}
