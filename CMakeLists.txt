cmake_minimum_required(VERSION 3.25)
project(Kobushi VERSION 0.2.0 LANGUAGES C CXX)

option(KOBUSHI_NETWORKS "Build the tools that need LibTorch" ON)
option(KOBUSHI_PLOTS "Build stream-plot, which needs cairo and Pango" ON)
option(KOBUSHI_HDF5 "Let model-import read statistics from HDF5 files" ON)
option(KOBUSHI_MPI "Train in several processes with MPI, if it is found" ON)
option(KOBUSHI_TESTS "Build the unit tests, which need GoogleTest" ${PROJECT_IS_TOP_LEVEL})
option(KOBUSHI_BUNDLE "Install copies of the shared libraries that are not the system's" OFF)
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
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include(cmake/Dependencies.cmake)

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${KOBUSHI_WERROR}>:-Werror>)
add_compile_options(-fPIC -fvisibility=hidden) # libkobushi is made of the same objects, and shows only its own header
add_link_options(LINKER:--as-needed) # a tool loads only the libraries that it calls

add_subdirectory(lib)
add_subdirectory(tools)
if(KOBUSHI_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cmake/Data.cmake)
include(cmake/Install.cmake)
