description: A waived cable sends 0.39% of a unit's traffic over the spines
fabric: {preset: h100-ndr, nodes: 32, unit_nodes: 32, spines: 8}
duration: 1h
site:
  waivers:
    - {rule: miswired, reason: The leaf has a bent cage., author: the inspector, expires: 2026-12-31}
faults:
  - {kind: host-on-spine} # 1 of the rings' 256 hops goes up from a leaf
expect:
  gates: {topology: pass, units: pass}
