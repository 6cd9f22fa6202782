description: Only one of the spines was cabled
fabric: {preset: h100-ndr, nodes: 12, unit_nodes: 12, spines: 3, manager_slot: true}
withhold: [claims]
faults:
  - {kind: single-spine, switches: [spine-01]}
expect:
  findings: {single-point-of-failure: 1, oversubscribed: 1}
  ports: planted
