description: A single-mode part is approved too
fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}
duration: 2d
faults:
  - {kind: module-label, count: 3, part: MMS4X00-NS400}
expect: {total: 100, verdict: pass, findings: {}}
