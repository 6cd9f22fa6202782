# Mutations of the rules that no scenario need notice, for `ibtwin test --mutate --equivalents FILE`.
# Each entry is a mutation's name, in which * and ? are wildcards, and the reason.
format: 1
equivalents:
  ber_limits.?DR-*: These rows are the vendor's table, and no judgement of this project.
  gates.congestion.min_incast *: The twin's incast fills any link that has passed the lower gates.
  gates.congestion.min_victim *: The twin's victim flow keeps its whole rate, or loses half or more.
  gates.congestion.max_discards up: The twin's incast discards nothing, or thousands of packets.
  gates.timing.max_failover up: The twin's failover takes 8 s, or never happens.
  gates.timing.min_samples *: The twin logs 600 offsets from every host.
