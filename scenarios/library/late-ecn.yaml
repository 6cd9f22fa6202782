description: A switch pauses its senders before it marks their packets
fabric: {preset: h100-roce, nodes: 8, unit_nodes: 4, spines: 2}
duration: 3d
faults:
  - {kind: late-ecn}
expect:
  findings: {late-ecn: {count: 1, severity: medium}}
  ports: planted
