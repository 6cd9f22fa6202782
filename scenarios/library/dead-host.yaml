description: A host loses power
fabric: {preset: h100-ndr, nodes: 40}
faults:
  - {kind: dead-host, at: 8d}
expect:
  findings: {dark: 8}
  ports: planted
