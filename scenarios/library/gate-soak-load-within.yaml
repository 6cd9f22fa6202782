description: An outage leaves part of the soak at 60% load, so the soak counts and its drops fail it
fabric: {preset: h100-ndr, nodes: 2, unit_nodes: 2, spines: 1}
duration: 1h # the soak's snapshots are at 3h, 9h, 15h, 21h and 27h
faults:
  - {kind: dark, tier: host, count: 16, at: 16h, until: 18h24m} # 40% of six hours
expect:
  gates: {physical: fail}
