description: Every device runs exactly the least version
fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}
duration: 2d
faults:
  - {kind: firmware-version, count: all, version: 31.2012.1024}
  - {kind: firmware-version, count: all, tier: host, version: 28.39.1002}
expect: {total: 100, verdict: pass, findings: {}}
