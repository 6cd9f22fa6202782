description: Four drops are too many for an uplink
fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}
duration: 2d
faults:
  - {kind: flapping, tier: uplink, per_day: 2}
expect:
  verdict: pass-with-conditions
  findings: {flapping: {count: 1, severity: high, points: 5}}
