# Recordings of real fabrics, which are other people's. Tests that need them skip without them.
set(corpus "$ENV{IBTWIN_CORPUS}")
if(NOT corpus)
  get_filename_component(corpus ${PROJECT_SOURCE_DIR}/../shared/corpus ABSOLUTE)
endif()

function(ibtwin_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 ENVIRONMENT
    "IBTWIN=$<TARGET_FILE:ibtwin>;IBTWIN_DEFAULT_CORPUS=${corpus};IBTWIN_FIXTURES=${PROJECT_SOURCE_DIR}/tests/fixtures;G_DEBUG=fatal-criticals;G_SLICE=always-malloc;LSAN_OPTIONS=print_suppressions=0:suppressions=${PROJECT_SOURCE_DIR}/tests/support/leaks.supp")
endfunction()

# `ctest -L corpus` runs the tests whose source reads the corpus.
function(ibtwin_label_corpus name source)
  file(STRINGS ${source} uses REGEX "corpus" LIMIT_COUNT 1)
  if(uses)
    set_tests_properties(${name} PROPERTIES LABELS corpus)
  endif()
endfunction()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(support STATIC ${support_sources})
target_link_libraries(support PUBLIC scenarios PkgConfig::cmocka)
ibtwin_sanitize(support)

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.c)
foreach(source ${unit_tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(test-${name} ${source})
  target_link_libraries(test-${name} PRIVATE support twin)
  set_target_properties(test-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  ibtwin_sanitize(test-${name})
  ibtwin_test(unit/${name} test-${name})
  ibtwin_label_corpus(unit/${name} ${source})
endforeach()

file(GLOB accuracy_sources CONFIGURE_DEPENDS accuracy/*.c)
add_executable(nccl-accuracy ${accuracy_sources})
target_link_libraries(nccl-accuracy PRIVATE replay)
set_target_properties(nccl-accuracy PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
ibtwin_sanitize(nccl-accuracy)
ibtwin_test(accuracy/nccl nccl-accuracy)
ibtwin_label_corpus(accuracy/nccl accuracy/main.c)

file(GLOB end_to_end_tests CONFIGURE_DEPENDS e2e/*.sh)
foreach(script ${end_to_end_tests})
  get_filename_component(name ${script} NAME_WE)
  ibtwin_test(e2e/${name} bash ${script})
  ibtwin_label_corpus(e2e/${name} ${script})
endforeach()

add_subdirectory(fuzz)

# These test what ships, which a sanitized program is not.
if(NOT IBTWIN_SANITIZE)
  foreach(name completion man package)
    ibtwin_test(install/${name} bash ${CMAKE_CURRENT_SOURCE_DIR}/install/${name}.sh)
  endforeach()

  # Debian's modules are for Debian's Python, which need not be the first on the PATH.
  find_program(PYTHON python3 HINTS /usr/bin)
  set(python ${PYTHON} -B)
  set(schemas ${CMAKE_CURRENT_SOURCE_DIR}/schemas)
  foreach(name catalogue outputs shipped)
    ibtwin_test(schemas/${name} ${python} ${schemas}/${name}.py)
  endforeach()
  foreach(format answer columns costs equivalents platform rules scenario site)
    ibtwin_test(schemas/${format} ${python} ${schemas}/inputs.py ${format})
  endforeach()
  add_custom_target(catalogue
    ${CMAKE_COMMAND} -E env IBTWIN=$<TARGET_FILE:ibtwin> ${python} ${schemas}/catalogue.py --write
    COMMENT "Writing docs/schemas/catalogue.json")
endif()
