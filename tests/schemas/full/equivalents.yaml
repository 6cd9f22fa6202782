format: 1
equivalents:
  ber_limits.*: These rows are the vendor's.
