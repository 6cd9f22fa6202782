description: A link whose raw BER is waived lets one symbol error through in the soak
fabric: {preset: v100-edr, nodes: 2, unit_nodes: 2, spines: 1} # EDR does not retransmit
duration: 1h
load: 100%
site:
  waivers:
    - {rule: high-ber, reason: The optic is on order., author: the inspector, expires: 2026-12-31}
faults:
  # RS(528,514) leaves 1.5e-16 of this, which is 1.3 errors in a day at 100 Gb/s.
  - {kind: ber-drift, tier: host, ber: 2.5e-9, over: 0}
expect:
  gates: {physical: fail}
