description: A host's link may drop four times, and an uplink twice
fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}
duration: 2d
faults:
  - {kind: flapping, tier: host, per_day: 2}
  - {kind: flapping, tier: uplink, per_day: 1}
expect: {total: 100, verdict: pass, findings: {}}
