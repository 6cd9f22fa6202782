description: Congestion control overshoots, and an alltoall collapses in the middle of its sweep
fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}
duration: 1d
faults:
  - {kind: oscillating-control}
expect:
  findings: {}
  gates: {point-to-point: pass, congestion: fail, units: fail}
