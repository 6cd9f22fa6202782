extends: h100-ndr
