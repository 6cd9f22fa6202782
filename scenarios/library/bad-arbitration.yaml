description: A flow on its own lane gets a fifth of the link, where it needs two
fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}
duration: 1d
faults:
  - {kind: bad-arbitration}
expect:
  findings: {}
  gates: {point-to-point: pass, congestion: fail}
