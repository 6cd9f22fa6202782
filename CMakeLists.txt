cmake_minimum_required(VERSION 3.22)
project(ibtwin VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "twin and inspector of an InfiniBand GPU fabric")

option(IBTWIN_WERROR "Treat compiler warnings as errors" OFF)
option(IBTWIN_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The build tree is laid out like an installation, so the program finds its libraries alike.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib/ibtwin)

add_compile_definitions(_GNU_SOURCE IBTWIN_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wformat=2 -Wundef -Wvla -Wwrite-strings
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
  # The same seed must give the same bytes whether or not the processor fuses multiply and add.
  -ffp-contract=off -fno-math-errno
  # What is built holds no path of the machine that built it. Start a debugger in the checkout.
  -ffile-prefix-map=${PROJECT_SOURCE_DIR}=. -ffile-prefix-map=${PROJECT_BINARY_DIR}=.)
if(IBTWIN_WERROR)
  add_compile_options(-Werror)
endif()
include_directories(${PROJECT_SOURCE_DIR})

find_package(PkgConfig REQUIRED)
foreach(package glib-2.0 gsl igraph simgrid libfyaml jansson liblz4 libarchive libxml-2.0 nettle
    libibmad libibumad libibnetdisc libmicrohttpd libcurl zlib sqlite3 libcgraph)
  pkg_check_modules(${package} REQUIRED IMPORTED_TARGET ${package})
endforeach()
find_library(CSV_LIBRARY csv REQUIRED)

include(ci/folder.cmake)
foreach(folder models replay twin inspector scenarios cli)
  add_subdirectory(${folder})
endforeach()

include(ci/install.cmake)

option(BUILD_TESTING "Build the tests, if cmocka is there" ON)
if(BUILD_TESTING)
  pkg_check_modules(cmocka IMPORTED_TARGET cmocka)
  if(cmocka_FOUND)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()
