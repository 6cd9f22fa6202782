description: Under ECMP, hosts in each other's units slow a job, though a design with other names cannot show them
fabric: {preset: h100-roce, nodes: 16, unit_nodes: 4}
seed: 899410
duration: 1d
routing: ecmp
untidy: [renamed-design]
faults:
  - {kind: wrong-unit, hosts: [gpu-002, gpu-014]}
  - {kind: wrong-unit, hosts: [gpu-007, gpu-010]}
expect:
  total: 100
  verdict: pass-with-conditions
  promises: kept
