description: The cooling of one row fails every week, and later that of another
fabric: {preset: h100-ndr, nodes: 12, unit_nodes: 6, spines: 2}
faults:
  - {kind: hot-switch, row: 2, rise_c: 30, at: 2d12h, until: 3d12h, every: 7d}
  - {kind: hot-switch, row: 1, rise_c: 30, at: 20d12h, until: 21d12h, every: 7d}
expect:
  at:
    15d: {findings: {recurring-incident: {count: 8, points: 2, says: ran too hot 2 times}}}
  findings: {recurring-incident: {count: 16, points: 6}}
  ports: planted
