# SimGrid is loaded only when it is needed: see flow/engine_module.h.
add_library(ibtwin-simgrid MODULE flow/engine.cpp)
target_link_libraries(ibtwin-simgrid PRIVATE PkgConfig::simgrid)

ibtwin_folder(models PkgConfig::glib-2.0 PkgConfig::gsl PkgConfig::igraph m)
add_dependencies(models ibtwin-simgrid)
