description: With congestion control, that victim keeps its rate
fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}
duration: 1d
routing: ftree
expect:
  gates: {point-to-point: pass, congestion: pass}
