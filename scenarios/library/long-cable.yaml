description: A kilometre of cable to a host is more than its credits can fill
fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}
duration: 1d
faults:
  - {kind: long-cable, tier: host}
expect:
  findings: {slow-drain: 1}
  gates: {physical: pass, topology: pass, point-to-point: fail}
