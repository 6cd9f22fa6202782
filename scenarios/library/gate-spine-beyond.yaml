description: A waived cable sends 0.78% of a unit's traffic over the spines
fabric: {preset: h100-ndr, nodes: 16, unit_nodes: 16, spines: 4}
duration: 1h
site:
  waivers:
    - {rule: miswired, reason: The leaf has a bent cage., author: the inspector, expires: 2026-12-31}
faults:
  - {kind: host-on-spine} # 1 of the rings' 128 hops goes up from a leaf
expect:
  gates: {topology: pass, units: fail}
