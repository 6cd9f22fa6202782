description: The grandmaster drifts by 2,160 ns in an hour without its satellites
fabric: {preset: h100-ndr, nodes: 2, unit_nodes: 2, spines: 1}
duration: 1h
faults:
  - {kind: poor-oscillator, ppb: 0.6}
expect:
  gates: {timing: fail}
