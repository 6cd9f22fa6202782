description: An outage leaves part of the soak at 37.5% load, so there was no soak to judge
fabric: {preset: h100-ndr, nodes: 2, unit_nodes: 2, spines: 1}
duration: 1h # the soak's snapshots are at 3h, 9h, 15h, 21h and 27h
faults:
  - {kind: dark, tier: host, count: 16, at: 16h, until: 19h45m} # 62.5% of six hours
expect:
  gates: {physical: not-assessed}
