# The test adds the shipped rules, which have every other key.
name: ours
extends: standard
rules:
  extra-cable: off
