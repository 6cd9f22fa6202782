description: One slow host link costs few points, and more bandwidth than a pass allows
fabric: {preset: h100-ndr, nodes: 16, unit_nodes: 8, spines: 4}
faults:
  - {kind: reduced-speed, tier: host}
expect:
  verdict: pass-with-conditions
  findings: {reduced-speed: {count: 1, severity: medium}}
