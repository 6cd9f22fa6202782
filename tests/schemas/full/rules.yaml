# The test adds the shipped rules, which have every other key.
name: ours
extends: standard
rules:
  extra-cable: off
  small-mtu:
    fails_fabric: true
    cases: [{when: tier = 'host', severity: low, fails_fabric: false, deductions: {1+: 1}}]
  hot-module:
    for: modules
    only: medium = 'optical'
    where: module_temperature_c > :most
    summary: too hot
    message: at {module_temperature_c} C
    needs: temperatures
    repair: replace-module
    layer: health
    severity: low
    required: true
    fails_fabric: false
    limits: {most: 60}
    deductions: {1+: 1}
    cases: [{when: tier = 'host', limits: {most: 65}}]
    why: It wears.
    fix: Cool it.
weights: {health: 30, takeover: 10}
