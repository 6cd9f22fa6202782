description: With static routes, the victim is sent over a link that the incast uses
fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}
duration: 1d
routing: ftree
faults:
  - {kind: no-congestion-control}
expect:
  gates: {point-to-point: pass, congestion: fail}
