description: Approved vendors pass, however their names are written
fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}
duration: 2d
faults:
  - {kind: module-label, count: 3, vendor: Mellanox}
  - {kind: module-label, count: 3, vendor: Nvidia}
expect: {total: 100, verdict: pass, findings: {}}
