drill:
  title: All lights green
  briefing: >-
    The operator shows you a dashboard on which every link is active, and asks whether you need to
    stay.
fabric: {preset: h100-ndr, nodes: 16, unit_nodes: 8, spines: 4}
seed: 102
faults:
  - {kind: half-width, tier: uplink, count: 2}
  - {kind: reduced-speed, tier: host}
  - {kind: dark, tier: host, at: 5d, repair: 6d} # a red herring
expect:
  verdict: pass-with-conditions
  findings: {reduced-width: 2, reduced-speed: 1}
  ports: planted
