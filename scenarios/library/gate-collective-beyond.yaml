description: A late GPU holds an all-gather to 85% of its reference
fabric: {preset: h100-ndr, nodes: 2, unit_nodes: 2, spines: 1}
duration: 1h
faults:
  - {kind: slow-gpu, seconds: 0.0038} # on top of 22 ms; the alltoall's 88 ms stay at 96%
expect:
  gates: {nvlink: pass, units: fail}
