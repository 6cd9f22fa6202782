description: A link trains, and stays in Initialize
fabric: {preset: h100-ndr, nodes: 40}
faults:
  - {kind: stuck-link, at: 5d}
expect:
  findings: {link-not-active: {count: 1, severity: high}}
  ports: planted
