description: One more module of an unapproved part is fitted each day
fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}
duration: 4d
faults:
  - {kind: module-label, part: OSFP-SR4-400G}
  - {kind: module-label, part: OSFP-SR4-400G, at: 36h}
  - {kind: module-label, part: OSFP-SR4-400G, at: 60h}
expect:
  findings: {unapproved-part: {count: 3, severity: low, points: 3}}
  at:
    1d: {findings: {unapproved-part: {count: 1, points: 1}}}
    2d: {findings: {unapproved-part: {count: 2, points: 1}}}
