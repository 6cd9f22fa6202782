name: house
extends: standard
lines:
  total: {pass: 92}
  coverage: 90%
rules:
  flapping: {limits: {max_downs: 2, per_days: 7}}
  dark: {layer: health, severity: medium, required: false, deductions: {0%: 2, 10%: 5}}
  small-mtu: off
  high-ber: {fails_fabric: true, cases: [{when: tier = 'host', deductions: {1+: 1}}]}
  mine:
    for: lanes
    only: medium = 'optical'
    where: rx_power_dbm < :least OR port_id IN (SELECT port_id FROM history WHERE days_ago > 1)
    limits: {least: -1}
    cases: [{when: kind = 'switch', limits: {least: 2}, severity: high}]
    message: '{rx_power_dbm} against {least}'
    repair: clean-link
    layer: health
    severity: low
    deductions: {0%: 1}
    why: So.
    fix: So.
ber_limits:
  - {speed: EDR, fec: [0, 1], raw_optical: 1e-6, effective: 1e-11, symbol: 1e-14}
