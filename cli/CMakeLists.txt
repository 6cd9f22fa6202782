file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(ibtwin ${sources})
target_link_libraries(ibtwin PRIVATE scenarios twin)
add_dependencies(ibtwin ibtwin-umad)
ibtwin_sanitize(ibtwin)
ibtwin_embed(ibtwin STARTERS starters/*.yaml)

set(help ${CMAKE_CURRENT_SOURCE_DIR}/help)
add_custom_command(OUTPUT ibtwin.1.gz
  COMMAND ${help}/man-page $<TARGET_FILE:ibtwin> > ibtwin.1
  COMMAND gzip -9nf ibtwin.1
  DEPENDS ibtwin ${help}/man-page ${help}/ibtwin.1.in
  VERBATIM)
add_custom_target(man-page ALL DEPENDS ibtwin.1.gz)
