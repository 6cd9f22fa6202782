# Every build replays the targets' seeds and regressions. The one that tests/fuzz/run makes, with
# clang, also links them to libFuzzer.
file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/(replay|libfuzzer)\\.c$")
add_library(fuzz-targets STATIC ${sources})
target_link_libraries(fuzz-targets PUBLIC scenarios)
target_compile_definitions(fuzz-targets PRIVATE SOURCE_ROOT="${PROJECT_SOURCE_DIR}")
target_link_options(fuzz-targets INTERFACE LINKER:--wrap=mad_rpc) # for replies.c
ibtwin_sanitize(fuzz-targets)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
# Programs look for SimGrid's module in ../lib.
file(CREATE_LINK ../lib ${CMAKE_CURRENT_BINARY_DIR}/../lib SYMBOLIC)
add_executable(fuzz-replay replay.c)
target_link_libraries(fuzz-replay PRIVATE fuzz-targets twin)
ibtwin_sanitize(fuzz-replay)

add_executable(fuzzer EXCLUDE_FROM_ALL libfuzzer.c)
target_link_libraries(fuzzer PRIVATE fuzz-targets twin)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
ibtwin_sanitize(fuzzer)

# These parse next to nothing. Tracing their comparisons takes time, and crowds out the parsers'.
if(CMAKE_C_FLAGS MATCHES fuzzer-no-link)
  set_property(TARGET models twin inspector APPEND PROPERTY COMPILE_OPTIONS
    $<$<COMPILE_LANGUAGE:C>:-fno-sanitize-coverage=trace-cmp>)
endif()

ibtwin_test(fuzz/replay fuzz-replay)
