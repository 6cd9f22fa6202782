ibtwin_folder(inspector models replay PkgConfig::libibnetdisc PkgConfig::libibmad PkgConfig::libibumad
  PkgConfig::zlib PkgConfig::sqlite3)
ibtwin_embed(inspector SHIPPED_RULES rules/*.yaml)
ibtwin_embed(inspector SHIPPED_COSTS repair/costs.yaml)
ibtwin_embed(inspector PAGE_TEMPLATES report/html/assets/*.html)
ibtwin_embed(inspector PAGE_STYLES report/html/assets/*.css)
ibtwin_embed(inspector PAGE_SCRIPTS report/html/assets/*.js)
# Only its headers: collect/curl.c loads the library when it is needed.
target_include_directories(inspector SYSTEM PRIVATE ${libcurl_INCLUDE_DIRS})
