description: An adapter gets no LID
fabric: {preset: h100-ndr, nodes: 40}
evidence: [ibnetdiscover]
faults:
  - {kind: no-lid, at: 5d}
expect:
  findings: {no-lid: {count: 1, severity: high}}
  ports: planted
