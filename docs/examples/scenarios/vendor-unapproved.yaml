description: 7 of 160 modules are of another vendor, and from the second day 9
fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}
duration: 3d
faults:
  - {kind: module-label, count: 7, vendor: Acme}
  - {kind: module-label, count: 2, vendor: Acme, at: 2d}
expect:
  total: 98
  findings: {unapproved-vendor: {count: 9, severity: medium, points: 4, says: made by Acme}}
  at:
    1d: {findings: {unapproved-vendor: {count: 7, points: 1}}}
  after:
    unapproved-vendor: {total: 100, findings: {}}
  promises: kept
