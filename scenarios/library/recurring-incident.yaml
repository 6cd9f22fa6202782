description: One leaf reboots twice in a month, and another once
fabric: {preset: h100-ndr, nodes: 16}
faults:
  - {kind: dead-switch, switches: [leaf-su01-r3], at: 3d2h, until: 3d2h5m, every: 20d}
  - {kind: dead-switch, switches: [leaf-su01-r5], at: 9d2h, until: 9d2h5m}
expect:
  findings: {recurring-incident: {ports: [leaf-su01-r3], severity: medium, points: 2, says: rebooted 2 times}}
  ports: planted
