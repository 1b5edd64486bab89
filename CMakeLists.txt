cmake_minimum_required(VERSION 3.25)
project(Kobushi VERSION 0.1.0 LANGUAGES C CXX)

option(KOBUSHI_NETWORKS "Build the tools that need LibTorch" ON)
option(KOBUSHI_PLOTS "Build stream-plot, which needs cairo" ON)
option(KOBUSHI_HDF5 "Let model-import read statistics from HDF5 files" ON)
option(KOBUSHI_MPI "Train in several processes with MPI, if it is found" ON)
option(KOBUSHI_TESTS "Build the unit tests, which need GoogleTest" ON)
option(KOBUSHI_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/Dependencies.cmake)

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${KOBUSHI_WERROR}>:-Werror>)
add_link_options(LINKER:--as-needed) # a tool loads only the libraries that it calls

add_subdirectory(lib)
add_subdirectory(tools)
if(KOBUSHI_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

# The tools look for the bundled models in ../share/kobushi/models, seen from their own folder.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/kobushi)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/models ${PROJECT_BINARY_DIR}/share/kobushi/models SYMBOLIC)
if(KOBUSHI_CMUDICT)
  file(CREATE_LINK ${KOBUSHI_CMUDICT} ${PROJECT_BINARY_DIR}/share/kobushi/cmudict.dict SYMBOLIC)
else()
  message(WARNING "CMUdict was not found, so English lyrics will need --dictionary; set KOBUSHI_CMUDICT")
endif()
