description: Without the readings, no rule passes
fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}
duration: 2d
withhold: [optics, firmware, counters, uptime]
expect:
  findings:
    unapproved-vendor: not-assessed
    unapproved-part: not-assessed
    old-firmware: not-assessed
    waiting-port: not-assessed
    old-module: not-assessed
    switch-reboot: not-assessed
