get_directory_property(programs DIRECTORY tools BUILDSYSTEM_TARGETS)
set(binaries ${programs})
if(KOBUSHI_NETWORKS)
  list(APPEND binaries kobushi)
endif()

# One search path serves the build and the installation. CMake would otherwise pad it with empty entries, which make a
# program load libraries from whatever folder it is started in.
list(TRANSFORM CMAKE_PREFIX_PATH APPEND /lib OUTPUT_VARIABLE library_folders)
set_target_properties(${binaries} PROPERTIES
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON INSTALL_RPATH "$ORIGIN/../lib/kobushi;${library_folders}")

if(KOBUSHI_BUNDLE)
  set(dependency_set RUNTIME_DEPENDENCY_SET needed)
endif()
install(TARGETS ${programs} ${dependency_set} DESTINATION bin)

if(KOBUSHI_NETWORKS)
  install(TARGETS kobushi EXPORT Kobushi ${dependency_set} DESTINATION lib)
  install(FILES lib/api/kobushi.h DESTINATION include)
  install(EXPORT Kobushi NAMESPACE Kobushi:: FILE KobushiConfig.cmake DESTINATION lib/cmake/Kobushi)
  include(CMakePackageConfigHelpers)
  write_basic_package_version_file(KobushiConfigVersion.cmake COMPATIBILITY SameMajorVersion)
  install(FILES ${PROJECT_BINARY_DIR}/KobushiConfigVersion.cmake DESTINATION lib/cmake/Kobushi)
endif()

if(KOBUSHI_BUNDLE)
  include(cmake/Bundle.cmake)
endif()

foreach(section 1 5 7)
  install(DIRECTORY man/ DESTINATION share/man/man${section} FILES_MATCHING PATTERN *.${section})
endforeach()
install(DIRECTORY completions/bash/ DESTINATION share/bash-completion/completions)
install(DIRECTORY completions/zsh/ DESTINATION share/zsh/site-functions)
install(DIRECTORY completions/fish/ DESTINATION share/fish/vendor_completions.d)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/kobushi)
install(FILES models/README.md DESTINATION share/doc/kobushi/models)
install(DIRECTORY docs examples DESTINATION share/doc/kobushi USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME kobushi-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
  include(CPack)
endif()
