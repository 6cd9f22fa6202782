# What `cmake --install` copies, and the Debian package that CPack makes of the same files.

# The folders are fixed: the program looks for its libraries at ../lib/ibtwin.
set(doc share/doc/ibtwin)
install(TARGETS ibtwin DESTINATION bin)
install(TARGETS ibtwin-umad ibtwin-simgrid DESTINATION lib/ibtwin)
install(FILES ${PROJECT_BINARY_DIR}/cli/ibtwin.1.gz DESTINATION share/man/man1)
install(FILES cli/help/completion.bash DESTINATION share/bash-completion/completions RENAME ibtwin)
install(DIRECTORY docs/schemas DESTINATION share/ibtwin)

# The manual keeps the checkout's layout, so that its links hold.
set(made ${PROJECT_BINARY_DIR}/package)
file(MAKE_DIRECTORY ${made})
file(CREATE_LINK ../../../ibtwin/schemas ${made}/schemas SYMBOLIC)
install(FILES README.md LICENSE ci/debian/copyright DESTINATION ${doc})
install(DIRECTORY docs DESTINATION ${doc} PATTERN schemas EXCLUDE)
install(FILES ${made}/schemas DESTINATION ${doc}/docs)

set(CPACK_PACKAGE_CONTACT "ibtwin maintainers <maintainers@ibtwin.example>"
  CACHE STRING "The package's Maintainer; the default is a placeholder")
string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
configure_file(ci/debian/changelog.in ${made}/changelog @ONLY)
execute_process(COMMAND gzip -9nf ${made}/changelog COMMAND_ERROR_IS_FATAL ANY)
install(FILES ${made}/changelog.gz DESTINATION ${doc})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DESCRIPTION_FILE ${PROJECT_SOURCE_DIR}/ci/debian/description)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What dpkg-shlibdeps cannot see: `collect --ufm` loads libcurl, and `exec` and drills run the tools.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libcurl4, infiniband-diags")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, opensm, slurm-client")
include(CPack)
