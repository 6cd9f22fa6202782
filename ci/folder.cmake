# Helpers that each folder's CMakeLists.txt uses.

# Sanitizers go on target by target: the preload library runs inside programs built without them.
function(ibtwin_sanitize target)
  if(IBTWIN_SANITIZE)
    set(flags -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    target_compile_options(${target} PRIVATE ${flags} -fno-omit-frame-pointer)
    # Clang counts NULL + 0 as an overflow, which is how a walk over an empty GArray ends.
    target_compile_options(${target} PRIVATE $<$<C_COMPILER_ID:Clang>:-fno-sanitize=pointer-overflow>)
    target_link_options(${target} PRIVATE ${flags})
  endif()
endfunction()

# Makes the current folder a static library that links the remaining arguments.
function(ibtwin_folder name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
  list(FILTER sources EXCLUDE REGEX "/twin/(mad/|preload/|hardware/(lanes|links|planes|sensors|state)\\.c)")
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN})
  ibtwin_sanitize(${name})
endfunction()

# Compiles the files that match `pattern` into `target`, as an EmbeddedFile table called `table`.
function(ibtwin_embed target table pattern)
  file(GLOB files CONFIGURE_DEPENDS ${pattern})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(rows "")
  foreach(path ${files})
    get_filename_component(name ${path} NAME_WLE)
    file(READ ${path} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    string(APPEND rows "    {\"${name}\", \"${escaped}\"},\n")
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${table}.c)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT
    "#include \"models/base/embedded.h\"\nconst EmbeddedFile @table@[] = {\n@rows@    {0, 0}};\n")
  set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
  target_sources(${target} PRIVATE ${source})
endfunction()
