description: One duplicate GUID fails the fabric, whatever its total
fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}
duration: 2d
faults:
  - {kind: duplicate-guid}
expect: {verdict: fail}
