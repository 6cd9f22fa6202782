description: The tools run on a host whose own link is down
fabric: {preset: h100-ndr, nodes: 8}
faults:
  - {kind: collector-cut-off, at: 5d}
expect:
  verdict: incomplete
  findings: {}
  ports: planted
