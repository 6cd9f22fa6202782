verdict: fail
findings:
  - {rule: dark, severity: high, ports: [leaf-1 port 1, leaf-2]}
  - {rule: miswired, severity: low}
