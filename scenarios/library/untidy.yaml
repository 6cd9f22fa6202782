description: A site with all that real ones have, and nothing wrong
fabric: {preset: a100-hdr, nodes: 36}
untidy: true
expect:
  findings: {}
