description: A switch restarted last week
fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}
duration: 10d
faults:
  - {kind: dead-switch, switches: [spine-02], at: 3d, until: 3d5m}
expect:
  findings: {switch-reboot: {ports: [spine-02], severity: medium, points: 2}}
