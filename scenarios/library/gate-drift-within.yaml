description: A unit ends its endurance loop 1.5% slower than it began
fabric: {preset: a100-hdr, nodes: 3, unit_nodes: 3, spines: 1} # the adapters set its pace, and not NVLink
duration: 1h
faults:
  - {kind: hot-adapter, loss: 0.015}
expect:
  gates: {point-to-point: pass, units: pass}
