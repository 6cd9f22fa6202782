# The agent is built twice: into the program, and as the library that `ibtwin exec` preloads into
# other tools. It needs only libibmad and libm, so that those tools start as fast as ever.
file(GLOB agent_sources CONFIGURE_DEPENDS mad/*.c preload/*.c)
list(APPEND agent_sources
  hardware/counters.c hardware/ethernet.c hardware/lanes.c hardware/links.c hardware/planes.c
  hardware/queue.c hardware/sensors.c hardware/state.c)

# As objects, so that the umad_* stand-ins reach the program though nothing in it calls them.
add_library(agent OBJECT ${agent_sources})
target_link_libraries(agent PUBLIC PkgConfig::libibmad PkgConfig::libibumad models)
ibtwin_sanitize(agent)

add_library(ibtwin-umad MODULE ${agent_sources}
  ../models/evidence/fields.c ../models/link/ber.c ../models/link/fec_codes.c ../models/link/rate.c)
target_link_libraries(ibtwin-umad PRIVATE PkgConfig::libibmad PkgConfig::libibumad m)
target_compile_definitions(ibtwin-umad PRIVATE IS_PRELOADED=true)
target_include_directories(ibtwin-umad SYSTEM PRIVATE ${glib-2.0_INCLUDE_DIRS})
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/preload/exports.map)
target_link_options(ibtwin-umad PRIVATE LINKER:--no-undefined LINKER:--version-script=${exports})

ibtwin_folder(twin models agent)
target_sources(twin INTERFACE $<TARGET_OBJECTS:agent>)
