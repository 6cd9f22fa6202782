description: A module is four years old, less a day
fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}
start: 2026-09-08
duration: 2d
faults:
  - {kind: module-label, made: 2022-09-11}
expect: {total: 100, verdict: pass, findings: {}}
