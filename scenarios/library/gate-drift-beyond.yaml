description: A unit ends its endurance loop 3% slower than it began
fabric: {preset: a100-hdr, nodes: 3, unit_nodes: 3, spines: 1} # the adapters set its pace, and not NVLink
duration: 1h
faults:
  - {kind: hot-adapter, loss: 0.03}
expect:
  gates: {point-to-point: pass, units: fail}
