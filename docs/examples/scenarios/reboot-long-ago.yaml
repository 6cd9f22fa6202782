description: A switch restarted over 30 days ago
fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}
duration: 40d
faults:
  - {kind: dead-switch, switches: [spine-02], at: 3d, until: 3d5m}
expect: {total: 100, verdict: pass, findings: {}}
