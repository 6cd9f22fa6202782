description: The links of a switch that comes back are not projected to flap
fabric: {preset: b300-xdr, nodes: 2, unit_nodes: 8}
seed: 1
duration: 1d
untidy: [old-counters]
faults:
  - {kind: missing-switch, switches: [spine-01]}
expect:
  promises: kept
