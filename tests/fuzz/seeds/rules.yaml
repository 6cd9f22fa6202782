name: house
extends: standard
lines:
  total: {pass: 92}
  coverage: 90%
rules:
  flapping: {limits: {max_downs: 2, per_days: 7}}
  dark: {layer: health, severity: medium, required: false, deductions: {0%: 2, 10%: 5}}
  small-mtu: off
ber_limits:
  - {speed: EDR, fec: [0, 1], raw_optical: 1e-6, effective: 1e-11, symbol: 1e-14}
