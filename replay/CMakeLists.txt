ibtwin_folder(replay models PkgConfig::libfyaml PkgConfig::jansson ${CSV_LIBRARY} PkgConfig::liblz4
  PkgConfig::libarchive PkgConfig::libxml-2.0 PkgConfig::nettle PkgConfig::libcgraph)
